import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import type { ScriptedReply } from '../../src/scripted/provider.ts';
import { readHistory } from '../../src/store/runs/conversation.ts';
import { HOSTILE } from '../report/sample.ts';
import { node } from '../sidecar/support.ts';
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

  it('asks again when the file was saved meanwhile, opens a long diff at its start, and labels each outcome', async () => {
    const content = Array.from({ length: 200 }, (_, line) => `line ${line}\n`).join('');
    const shell = (command: string) => ({ name: 'shell', input: { command } });
    const { box, page } = await chat([
      { toolCalls: [{ name: 'write', input: { path: 'notes.txt', content } }, shell('exit 1'), shell('exit 2')] },
      { text: 'Done.' },
    ]);
    const approval = page.getByRole('region', { name: 'Approval needed' });
    const answer = (name: string) => approval.getByRole('button', { name }).press('Enter');
    await approval.getByText('+line 199').waitFor();
    for (const part of [approval.getByRole('heading'), approval.getByText('-one'), approval.getByText('Approve')]) {
      const { y } = await part.boundingBox();
      expect(y > 53 && y < 800, `in view, at ${y}`).toBe(true);
    }
    box.write('notes.txt', 'one\ntwo\nmine\n');
    await answer('Approve');
    await approval.getByText('-mine').waitFor();
    await page.getByText('notes.txt changed while you were being asked').waitFor();
    expect(box.read('notes.txt')).toBe('one\ntwo\nmine\n');
    await expectAccessible(page);
    await answer('Approve');
    await approval.getByText('exit 1').waitFor();
    expect(box.read('notes.txt')).toBe(content);
    await answer('Approve');
    await approval.getByText('exit 2').waitFor();
    await answer('Refuse');
    await page.getByText('Your turn').waitFor();
    expect((await page.locator('.tool .status').allInnerTexts()).join()).toMatch(/done.*ran, exit code 1.*refused/s);
  });

  it('keeps the cost, and the whole of a diff that is asked about again, in view on a phone', async () => {
    const content = Array.from({ length: 200 }, (_, line) => `line ${line}\n`).join('');
    const path = 'a/folder/with/a/long/name/that/takes/two/lines/notes.txt';
    const { box, page } = await chat([
      { text: 'A long reply.\n\n'.repeat(30) },
      { toolCalls: [{ name: 'write', input: { path, content } }] },
    ]);
    await page.getByText('Your turn').waitFor();
    await page.setViewportSize({ width: 375, height: 667 });
    await page.getByLabel('Message').fill('Write it');
    await page.getByLabel('Message').press('Enter');
    const approval = page.getByRole('region', { name: 'Approval needed' });
    const approve = approval.getByRole('button', { name: 'Approve' });
    const isUncovered = (element: Element) => {
      const { left, right, top, bottom } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(Math.max(left, right - 8), (top + bottom) / 2));
    };
    await approval.getByText('+line 199').waitFor();
    await expect.poll(() => approve.evaluate(isUncovered)).toBe(true);
    box.write(path, 'mine\n');
    await approve.click();
    await approval.getByText('-mine').waitFor();
    for (const part of [approval.getByRole('heading'), approve, page.locator('h1').getByText('$')]) {
      await expect.poll(() => part.evaluate(isUncovered), { message: String(part) }).toBe(true);
    }
  });

  it('stops a turn and goes on, keeps a reply that was cut off, and says why Enter did not send', async () => {
    const wait = { name: 'shell', input: { command: node('-e', '"setTimeout(() => {}, 120000)"') } };
    const { box, page } = await chat([
      { text: 'First half', end: 'hang' },
      { toolCalls: [wait, wait] },
      { text: 'Second half', end: 'hang' },
    ]);
    const stop = page.getByRole('button', { name: 'Stop' });
    const message = page.getByLabel('Message');
    await page.getByText('First half').waitFor();
    await message.fill('Try a command');
    await message.press('Enter');
    await page.getByText('Not sent yet').waitFor();
    await stop.click();
    await page.getByText('Your turn').waitFor();
    expect(await page.locator('.entries').innerText()).toMatch(/First half.*cut off.*You stopped this turn/s);
    expect(JSON.stringify(readHistory(box.project, 'chat'))).toContain('First half');
    await message.press('Enter');
    await page.getByRole('button', { name: 'Approve' }).click();
    await page.getByText('Working', { exact: true }).waitFor();
    await stop.click();
    await page.getByText('Your turn').waitFor();
    expect((await page.locator('.tool .status').allInnerTexts()).join()).toMatch(/stopped.*not run/s);
    await message.fill('Go on');
    await message.press('Enter');
    await page.getByText('Second half').waitFor();
    await expectAccessible(page);
    await page.getByRole('button', { name: 'Abort' }).click();
    await page.getByRole('button', { name: 'Abort it' }).click();
    await page.getByText('amicus resume chat').waitFor();
    expect(await page.locator('.entries').innerText()).toMatch(/Second half.*cut off/s);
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
    const { box, page } = await chat([
      { text: 'First.' },
      { status: 400 },
      { text: 'Second.' },
      { text: 'Third, in part', end: 'drop' },
    ]);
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

    await page.getByText('Your turn').waitFor();
    await page.getByLabel('Message').fill('And then?');
    await page.getByLabel('Message').press('Enter');
    await page.locator('.markdown', { hasText: /Third, in part\s*\[This reply was cut off/ }).waitFor();
  });
});
