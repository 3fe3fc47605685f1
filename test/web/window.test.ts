import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import type { ScriptedReply } from '../../src/scripted/provider.ts';
import { readHistory } from '../../src/store/runs/conversation.ts';
import { HOSTILE } from '../report/sample.ts';
import { describeInBrowser, expectAccessible, openPage } from '../support/browser.ts';
import { stage } from './support.ts';

async function chat(replies: ScriptedReply[], ...flags: string[]) {
  const box = await stage(() => replies.shift() ?? { status: 400 });
  box.write('notes.txt', 'one\ntwo\n');
  const naming = ['--model', 'alder', '--task-id', 'chat', '--no-context', '--no-mcp'];
  const session = await box.serve(['start', '--prompt', 'Tidy the notes', '--chat', 'window', ...naming, ...flags]);
  return { box, session, page: await openPage(session.url) };
}

describeInBrowser("the sidecar's window", () => {
  it('takes an approval and a refusal, outlives its tab, and folds into the terminal', async () => {
    const { box, session, page } = await chat([
      {
        text: 'I will **edit** it.',
        toolCalls: [{ name: 'edit', input: { path: 'notes.txt', oldText: 'two', newText: '2' } }],
      },
      { toolCalls: [{ name: 'shell', input: { command: 'echo made > made.txt' } }] },
      { text: 'The edit is in.' },
      { text: 'Nothing else.' },
      { text: '## Sidecar Results: tidy notes' },
    ]);
    const approval = page.getByRole('region', { name: 'Approval needed' });
    await approval.getByText('+2').waitFor();
    await page.reload();
    expect(await approval.innerText()).toMatch(/notes\.txt.*-two\s+\+2/s);
    expect(await page.locator('.markdown strong').innerText()).toBe('edit');
    expect(box.read('notes.txt')).toBe('one\ntwo\n');
    await expectAccessible(page);
    await approval.getByRole('button', { name: 'Approve' }).press('Enter');
    await approval.getByText('echo made > made.txt').waitFor();
    await approval.getByRole('button', { name: 'Refuse' }).press('Enter');
    await page.getByText('Your turn').waitFor();
    expect(box.read('notes.txt')).toBe('one\n2\n');
    expect(existsSync(box.path('made.txt'))).toBe(false);

    await page.locator('textarea:focus').fill('Anything else?');
    const again = await page.context().newPage();
    await page.close();
    await again.goto(session.url);
    await again.getByText('The edit is in.').waitFor();
    await again.getByLabel('Message').press('Enter');
    await again.getByText('Nothing else.').waitFor();
    expect(box.provider.requests.at(-1).prompt).toContain('Anything else?');
    await again.getByRole('button', { name: /^Fold/ }).click();
    await again.getByText('Folded.').waitFor();
    const { code, stdout } = await session.done;
    expect(code).toBe(0);
    expect(stdout).toMatch(/^\[SIDECAR_FOLD:[0-9a-f]{16}\].*## Sidecar Results: tidy notes/s);
  });

  it('keeps hostile text as text, and folds by the shortcut that was asked for', async () => {
    const { session, page } = await chat([{ text: HOSTILE }, { text: 'The summary' }], '--fold-shortcut', 'Alt+K');
    await page.getByText('Your turn').waitFor();
    expect(await page.locator('.markdown').innerText()).toContain('<script>alert(1)</script>');
    expect(await page.locator('main :is(script, img, a)').count()).toBe(0);
    await page.keyboard.press('Alt+k');
    expect((await session.done).stdout).toContain('The summary');
  });

  it('shows a reply as it streams, through a reload, and can abort it', async () => {
    const { session, page } = await chat([{ text: 'Half of an `answer`', chunks: 4, chunkDelayMs: 150, end: 'hang' }]);
    await page.locator('.markdown code').waitFor();
    await page.reload();
    expect(await page.locator('.markdown').innerText()).toBe('Half of an answer');
    await page.getByRole('button', { name: 'Abort' }).click();
    await page.getByRole('button', { name: 'Abort it' }).click();
    await page.getByText('amicus resume chat').waitFor();
    expect((await session.done).code).toBe(2);
  });

  it('keeps an error beside its turn, and forgets a fold that failed', async () => {
    const { box, page } = await chat([{ text: 'First.' }, { status: 400 }, { text: 'Second.' }]);
    await page.getByText('Your turn').waitFor();
    await page.getByRole('button', { name: /^Fold/ }).click();
    await page.getByText('answered 400').waitFor();
    await page.getByLabel('Message').fill('Go on');
    await page.getByLabel('Message').press('Enter');
    await page.getByText('Second.').waitFor();
    const shown = await page.locator('.entries').innerText();
    expect(shown).toMatch(/First\..*answered 400.*Go on.*Second\./s);
    const conversation = box.read('.claude/amicus_sessions/chat/conversation.jsonl');
    expect(conversation).toContain('The session is ending');
    expect(shown + box.provider.requests.at(-1).prompt).not.toContain('The session is ending');
    expect(JSON.stringify(readHistory(box.project, 'chat'))).not.toContain('The session is ending');
  });
});
