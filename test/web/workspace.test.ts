import type { Page } from 'playwright-core';
import { expect, it } from 'vitest';
import { SAMPLE_MODELS, sampleReply } from '../../scripts/sample-council.ts';
import { fillerDefects, SAMPLE_DEFECTS } from '../../scripts/sample-review.ts';
import { HOSTILE } from '../report/sample.ts';
import { source } from '../review/repository.ts';
import { describeInBrowser, expectAccessible, openPage } from '../support/browser.ts';
import { usualReply } from '../support/replies.ts';
import { until } from '../support/sandbox.ts';
import { latch, RUN_ID, stage } from './support.ts';

const seat = (page: Page, name: string) => page.locator('.seat', { has: page.getByRole('heading', { name }) });
const tab = (page: Page, name: string) => page.getByRole('navigation').getByRole('link', { name, exact: true });
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const lit = (page: Page, state: string) => page.locator(`.state.lit[data-state="${state}"]`).waitFor();

describeInBrowser('the Workspace', () => {
  it('lists a review by its title, and finds it by a file that the title does not name', async () => {
    const box = await stage();
    const files = [...'abcd'].map((name) => `${name}-part.js`);
    for (const file of files) box.write(file, 'launch();\n');
    await box.run(['review', ...files, '--focus', 'refunds', '--models', SAMPLE_MODELS.slice(0, 2).join()]);
    const page = await openPage((await box.workspace()).url);
    const row = page.getByRole('link', { name: /refunds · a-part.js, b-part.js, c-part.js and 1 more/ });
    await row.waitFor();
    await page.getByLabel('Search the runs').fill('e-part.js');
    await page.getByText('No run matches that').waitFor();
    await page.getByLabel('Search the runs').fill('d-part.js');
    await row.click();
    expect(await page.locator('.subject').innerText()).toContain('refunds · a-part.js');
  });

  it('shows how far each part of a large change has come', async () => {
    const judging = latch();
    const box = await stage(async (request) => {
      if (request.legId.includes('part2-s2')) await judging.opened;
      return usualReply(request);
    });
    for (const name of ['a', 'b']) box.write(`${name}.js`, source(name, 4000));
    const page = await openPage((await box.workspace()).url);
    const review = box.run([
      'review',
      'a.js',
      'b.js',
      '--models',
      SAMPLE_MODELS.slice(0, 2).join(),
      '--max-cost',
      '50',
    ]);
    await page.getByRole('link', { name: /a\.js.*running/ }).click();
    const parts = page.getByRole('list', { name: 'Parts of the change' });
    await parts.filter({ hasText: /Part 1 1 file, reviewed.*Part 2 1 file, running/ }).waitFor();
    await seat(page, 'Seat 1').getByRole('link', { name: 'Judging of part 2 by Seat 1: running' }).waitFor();
    expect(await seat(page, 'Seat 1').innerText()).not.toContain('retried');
    await expectAccessible(page);
    judging.open();
    await review;
    await parts.filter({ hasText: 'Part 2 1 file, reviewed' }).waitFor();
  });

  it('follows a council from an empty list to its verdict, blind until the end and through a reload', async () => {
    const judging = latch();
    const box = await stage(async (request) => {
      if (request.role === 'judge') await judging.opened;
      return sampleReply(request);
    });
    const page = await openPage((await box.workspace()).url);
    await page.getByText('No runs in this project yet').waitFor();
    const council = box.council(undefined, '--max-cost', '5');
    await page.getByRole('link', { name: /Review this change.*running/ }).click();
    await page.locator('[aria-current=step]', { hasText: /Cross-review.*0 of 4/ }).waitFor();
    await page.reload();
    await seat(page, 'Seat 4').getByRole('link', { name: 'Review by Seat 4: complete' }).waitFor();
    expect(await page.locator('main').innerText()).toContain('Cost, of $5');
    expect(await page.locator('main').innerText()).not.toMatch(/alder|birch/);
    await expectAccessible(page);

    await tab(page, 'Charts').click();
    await page.getByRole('button', { name: /^Seat 1 calling/ }).click();
    await lit(page, 'calling.listening');
    expect(await page.locator('main').innerText()).not.toMatch(/alder|birch/);
    judging.open();
    await lit(page, 'complete');

    await page.getByRole('heading', { name: 'Fix these first' }).waitFor();
    await tab(page, 'Issues').click();
    expect(await page.locator('#issue-1').innerText()).toMatch(/refund\.ts:42.*quote verified.*Raised by alder/s);
    await page.getByLabel('Blind').check();
    await page.locator('#issue-1', { hasText: 'Raised by Seat 1' }).waitFor();
    expect(await page.locator('main').innerHTML()).not.toMatch(/alder|birch|\boak/);
    expect((await council.done).code).toBe(0);
  });

  it('opens a dispute from the matrix, records a decision and folds, by keyboard', async () => {
    const box = await stage();
    await box.council().done;
    const workspace = await box.workspace(RUN_ID);
    const page = await openPage(workspace.url);
    await tab(page, 'Votes').press('Enter');
    const dispute = page.getByRole('row', { name: /Two concurrent/ }).getByRole('button', { name: /elm disputes/ });
    await dispute.press('Enter');
    await page.getByRole('dialog').getByText('The gateway rejects refunds above the original charge.').waitFor();
    await page.keyboard.press('Escape');
    await dispute.and(page.locator(':focus')).waitFor();
    await expectAccessible(page);
    await page.keyboard.press('Enter');
    await page.getByRole('link', { name: 'Go to its issue' }).press('Enter');

    await page.locator('#issue-3 summary:focus').waitFor();
    for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    const denied = page.locator('#issue-3').getByRole('button', { name: 'Deny', pressed: true });
    await denied.and(page.locator(':focus')).waitFor();
    const { findings } = box.readJson('run', 'verdict.json');
    const decided = findings.filter((finding) => finding.decision);
    expect(decided).toMatchObject([{ claim: SAMPLE_DEFECTS[2].claim, decision: 'denied' }]);
    expect(box.readJson('run', 'decisions.json')).toMatchObject([{ id: decided[0].id, decision: 'denied' }]);
    await page.reload();
    await denied.waitFor();
    await expectAccessible(page);

    const card = page.locator('#issue-3');
    await card.getByRole('button', { name: 'Clear' }).click();
    await card.getByRole('button', { name: 'Deny', pressed: false }).waitFor();
    expect(box.readJson('run', 'decisions.json')).toEqual([]);
    await card.getByRole('textbox').fill('The gateway checks it');
    await card.getByRole('button', { name: 'Deny' }).click();
    await card.getByText('Reason for the decision: The gateway checks it').waitFor();

    const calls = box.provider.requests.length;
    await button(page, 'Fold').press('Enter');
    await until(() => /# Council report: Fix these first.*denied.*<\/untrusted/s.test(workspace.output.stdout));
    expect(box.provider.requests).toHaveLength(calls);

    await page.goto(workspace.url.replace(/#.*/, '#/spend'));
    await page.getByRole('row', { name: /scripted\/oak ~\$0\.\d+/ }).waitFor();
    await expectAccessible(page);
  });

  it('shows text as it arrives, and aborts only once that is confirmed', async () => {
    const box = await stage(() => ({ text: 'So far it looks risky', end: 'hang' }));
    const council = box.council();
    const page = await openPage((await box.workspace(RUN_ID, '--wait', '60')).url);
    await seat(page, 'Seat 4').getByText('So far it looks risky').waitFor();
    await button(page, 'Abort').click();
    await button(page, 'Keep going').click();
    await page.reload();
    await button(page, 'Abort').click();
    expect(box.provider.requests.filter((request) => request.closed)).toEqual([]);
    await button(page, 'Abort it').click();
    await page.getByText(`amicus council resume ${RUN_ID}`).first().waitFor();
    await council.done;
    expect(box.readJson('run', 'run.json').status).toBe('aborted');
    await until(() => box.provider.requests.every((request) => request.closed));
    await seat(page, 'alder').getByRole('link').click();
    await page.getByRole('article').getByText('So far it looks risky').waitFor();
  });

  it('tells a healed twin from a dead one, and replays the run', async () => {
    const failing = ['s1-1', 's1-2', 's1r1-2'].map((leg) => `${RUN_ID}-${leg}`);
    const box = await stage((request) => (failing.includes(request.legId) ? { status: 400 } : sampleReply(request)));
    await box.council(['alder', 'alder', 'birch']).done;
    const page = await openPage(`${(await box.workspace(RUN_ID)).url}/seats`);
    expect(await seat(page, 'alder#1').locator('header').innerText()).toMatch(/retried.*complete/s);
    expect(await seat(page, 'alder#2').locator('header').innerText()).toMatch(/retried.*dead/s);
    await page.locator('.callout', { hasText: /What was lost.*alder#2/ }).waitFor();

    await tab(page, 'Charts').click();
    const events = box.readLines('run', 'events.jsonl');
    const slider = page.getByRole('slider');
    await lit(page, events.at(-1).to);
    await slider.press('Home');
    await lit(page, events[0].to);
    await page
      .getByRole('button', { name: /^alder#2/ })
      .first()
      .click();
    await page.getByText('has not started').waitFor();
    for (const [index, { legId, to }] of events.entries()) {
      if (legId !== failing[1]) continue;
      await slider.fill(String(index + 1));
      await lit(page, to);
    }
    await slider.press('Home');
    await button(page, 'Replay').click();
    await until(async () => Number(await slider.inputValue()) > 2);
    await button(page, 'Pause').click();
    await expectAccessible(page);
  });

  it('keeps hostile text as text in every view', async () => {
    const defects = SAMPLE_DEFECTS.map((defect) => ({
      ...defect,
      ...{ location: HOSTILE, rationale: HOSTILE, quote: HOSTILE, claim: HOSTILE.split('\n')[0] },
      votes: { 1: ['dispute', HOSTILE] },
    }));
    const box = await stage((request) => {
      if (request.model === 'elm') return { status: 400, body: { error: { message: HOSTILE } } };
      const text = request.role === 'chair' ? 'VERDICT: Ship it' : sampleReply(request, defects as any).text;
      return { text: `${HOSTILE}\n\`\`\`\n\n${text}` };
    });
    await box.council().done;
    const page = await openPage((await box.workspace(RUN_ID)).url);
    const views = { Seats: '.seat', Issues: '.issue', Votes: '.matrix', Reviews: '.markdown' };
    for (const [name, part] of Object.entries(views)) {
      await tab(page, name).click();
      await page.locator(part, { hasText: '<script>alert(1)</script>' }).first().waitFor();
      expect(await page.locator('main :is(script, img, style, a:not([href^="#/"]))').count(), name).toBe(0);
      expect(await page.locator('main').textContent()).not.toContain('\u202e');
    }
  });

  it('changes only the card that was decided, with 10 seats and 200 findings', async () => {
    const defects = fillerDefects(200, 10);
    const box = await stage((request) => sampleReply(request, defects));
    await box.council(SAMPLE_MODELS).done;
    const page = await openPage((await box.workspace(RUN_ID)).url);
    const card = page.locator('#recommended .issue').last();
    await card.locator('summary').click();
    await card.getByRole('button', { name: 'Defer' }).scrollIntoViewIfNeeded();
    const scrolled = await page.evaluate(() => scrollY);
    const touched = await page.evaluateHandle(() => {
      const cards = new Set<string | undefined>();
      new MutationObserver((changes) => {
        for (const { target } of changes) cards.add(target.parentElement?.closest('.issue')?.id ?? 'the list');
      }).observe(document.querySelector('.columns'), { subtree: true, childList: true, attributes: true });
      return cards;
    });
    await card.getByRole('button', { name: 'Defer' }).click();
    await card.locator('[aria-pressed=true]').waitFor();
    expect(await touched.evaluate((cards) => [...cards])).toEqual([await card.getAttribute('id')]);
    expect(Math.abs((await page.evaluate(() => scrollY)) - scrolled)).toBeLessThan(10);

    await tab(page, 'Votes').click();
    await page.locator('.matrix tbody tr').last().locator('button').first().click();
    await page.getByRole('dialog').waitFor();
    expect(await page.locator('.matrix td.vote').count()).toBe(2000);
  });

  it("shows a fanout's answers, and says so when amicus has gone", async () => {
    const box = await stage(({ model }) => ({ text: `**${model}** says yes` }));
    await box.run(['fanout', '--models', 'alder,birch', '--prompt', 'Is it safe?', '--no-context']);
    const workspace = await box.workspace();
    const page = await openPage(workspace.url);
    await page.getByRole('link', { name: /Is it safe/ }).waitFor();
    await expectAccessible(page);
    await page.getByRole('link', { name: /Is it safe/ }).click();
    await seat(page, 'birch').getByRole('link').click();
    await page.locator('.markdown strong', { hasText: 'birch' }).waitFor();
    await expectAccessible(page);
    workspace.child.kill();
    await page.getByRole('alert').getByText('amicus is not answering').waitFor();
    expect(await page.locator('.markdown').innerText()).toBe('birch says yes');
  });
});
