import { expect, it } from 'vitest';
import { sampleConfig, sampleReply } from '../../scripts/sample-council.ts';
import { describeInBrowser, expectAccessible, openPage } from '../support/browser.ts';
import { FINDING, MATERIAL, review, usualReply } from '../support/replies.ts';
import { RUN_ID, stage } from './support.ts';

describeInBrowser('the Workspace tells how things stand', () => {
  it('shows a queued seat, a killed council, a healed seat and a reason without its code', async () => {
    let isResumed = false;
    const rejection = { status: 400, body: { error: { message: 'response_format is not supported' } } };
    const box = await stage((request) => {
      if (!isResumed && request.model === 'birch') return { status: 429, headers: { 'retry-after': '100' } };
      if (!isResumed) return { text: 'So far', end: 'hang' };
      return request.legId === `${RUN_ID}-s1-1` ? rejection : sampleReply(request);
    });
    const council = box.council(['alder', 'birch']);
    const { url } = await box.workspace(RUN_ID, '--wait', '60');
    const page = await openPage(url);
    await page
      .locator('.seat', { hasText: /queued.*Waiting for its turn/ })
      .first()
      .waitFor();
    await page.getByText('So far').waitFor();
    await expectAccessible(page);
    council.child.kill('SIGKILL');
    await page.getByRole('heading', { name: 'Crashed' }).waitFor();
    const shown = await page.locator('main').innerText();
    expect(shown).toMatch(/amicus council resume refund.*Last heard from/s);
    expect(shown).not.toMatch(/Failed|error|dead|0m 0s/);
    await expectAccessible(page);
    await page.getByRole('link', { name: 'Runs', exact: true }).click();
    await page.getByRole('link', { name: /refund.*crashed/ }).waitFor();

    isResumed = true;
    await box.run(['council', 'resume', RUN_ID]);
    await page.goto(`${url}/seats`);
    await page.getByText('Another try answered').waitFor();
    expect(await page.locator('main').innerText()).not.toContain('gave no answer');
    await page.getByRole('link', { name: 'Charts' }).click();
    await page.locator('.state.lit').first().waitFor();
    expect(await page.locator('.actors button').last().innerText()).toContain('admission');
    await expectAccessible(page);

    isResumed = false;
    const naming = ['--model', 'alder', '--task-id', 'quiet', '--no-context', '--no-mcp', '--no-ui'];
    await box.run(['start', '--prompt', 'Hello', ...naming], { env: { AMICUS_NO_OUTPUT_BACKSTOP_MS: '300' } });
    await page.goto(url.replace(/#.*/, '#/runs/quiet'));
    await page.locator('.seat', { hasText: 'The model sent no output' }).waitFor();
    const nextStep = 'If the model is only slow, raise AMICUS_NO_OUTPUT_BACKSTOP_MS';
    expect(await page.locator('.seat').innerText()).toContain(nextStep);
    expect((await page.locator('main').innerText()).replaceAll(nextStep, '')).not.toContain('BACKSTOP');
    expect((await box.run(['status', 'quiet'])).stdout).toContain(nextStep);

    await box.run(['fanout', '--prompt', 'Hello', '--models', 'alder,nope/x', '--wave-id', 'fan', '--no-context'], {
      env: { AMICUS_NO_OUTPUT_BACKSTOP_MS: '300' },
    });
    await page.goto(url.replace(/#.*/, '#/runs/fan'));
    await page.locator('.seat', { hasText: 'nope/x needs a key for OpenRouter.' }).waitFor();
    expect(await page.locator('.seat').last().innerText()).toMatch(/Try: .*amicus key/);
    await expectAccessible(page);
    await page.locator('.seat footer a').last().click();
    await page.locator('.reply', { hasText: /Try: .*amicus key/ }).waitFor();
    expect((await box.run(['status', 'fan'])).stdout).toContain(nextStep);
  });

  it('marks a review that was cut off and could not be read, and says why in words', async () => {
    const box = await stage((request) =>
      request.model === 'alder' && ['seat', 'repair'].includes(request.role)
        ? { text: 'The first problem is', finish: 'length' }
        : sampleReply(request),
    );
    await box.council(['alder', 'birch']).done;
    const { url } = await box.workspace(RUN_ID);
    const page = await openPage(`${url}/seats`);
    await page.locator('.seat', { hasText: /alder.*cut off.*unreadable/s }).waitFor();
    expect(await page.locator('.seat', { hasText: 'birch' }).first().innerText()).not.toMatch(/cut off|unreadable/);
    const shown = await page.locator('main').innerText();
    expect(shown).toMatch(/cut off at the output cap, and could not be read/);
    expect(shown).not.toMatch(/[A-Z]+_[A-Z]+/);
    expect(shown.match(/\(repair\) is cut short/g)).toHaveLength(1);
    await expectAccessible(page);
    await page.locator('.seat footer a').first().click();
    await page.locator('.reply', { hasText: 'This reply was cut off at the output limit.' }).waitFor();
    expect(await page.locator('.reply .status').innerText()).toContain('unreadable');
    const flagged = await page.locator('.picker a:has(.sign.warn) .meta').allInnerTexts();
    expect(flagged).toEqual(['Review', 'Repair', 'Repair']);
  });

  it('says that a cost leaves out the legs that broke off', async () => {
    const box = await stage((request) =>
      request.model === 'cedar' ? { text: 'The', end: 'drop' } : sampleReply(request),
    );
    await box.council(['alder', 'birch', 'cedar']).done;
    const page = await openPage((await box.workspace(RUN_ID)).url);
    await page.locator('.progress .facts', { hasText: /\$[\d.]+ \+ unpriced legs/ }).waitFor();
  });

  it('shows the code around a quote, filters issues, keeps its place in the list, and adds up what was spent', async () => {
    // A model's quote starts at the code, and so lacks the indent of its first line.
    const quote = 'let sum;\n  for (const item of items) sum += item.price;';
    const nit = { ...FINDING, id: 2, severity: 'nit', claim: 'The name is vague', quote: 'function total(items) {' };
    const box = await stage((request) => {
      if (request.role === 'solo') return { text: 'An answer.' };
      return request.prompt.includes('"overall"') && request.role !== 'judge'
        ? { text: review([{ ...FINDING, quote }, nit]) }
        : usualReply(request);
    });
    box.write(`${box.configDir}/config.json`, { ...sampleConfig(box.provider.baseURL), monthlyBudget: 50 });
    box.write('src/total.js', MATERIAL);
    await box.run(['review', 'src/total.js', '--models', 'alder,birch']);
    await box.run(['start', '--prompt', 'Hello', '--model', 'alder', '--task-id', 'chat', '--no-context', '--no-ui']);
    const session = box.readJson('.claude/amicus_sessions/chat/metadata.json');
    for (let number = 0; number < 40; number++) {
      const taskId = `old-${number}`;
      box.write(`.claude/amicus_sessions/${taskId}/metadata.json`, { ...session, taskId });
    }
    const ledger = `${box.configDir}/spend-ledger.jsonl`;
    const [row] = box.readLines(ledger);
    const old = {
      ...row,
      id: 'old',
      model: 'lab/a-vendor/a-model-with-a-long-name-70b-instruct-20200304',
      ts: '2020-03-04T10:00:00.000Z',
      cost: { ...row.cost, amount: 7.25, cacheSaved: 1.5 },
    };
    box.write(ledger, `${JSON.stringify(old)}\n${box.read(ledger)}`);

    const { url } = await box.serve(['watch', '--ui'], { cwd: box.path('src') });
    const page = await openPage(url);
    await page.getByRole('link', { name: /total\.js/ }).click();
    await page.locator('#issue-1 mark').first().waitFor();
    expect(await page.locator('#issue-1 pre').allTextContents()).toEqual(MATERIAL.trimEnd().split('\n'));
    expect(await page.locator('#issue-1 mark').allTextContents()).toEqual(`  ${quote}`.split('\n'));
    await expectAccessible(page);
    const listed = () => page.locator('.issue .claim').allInnerTexts();
    await page.locator('#issue-1').getByRole('button', { name: 'Accept' }).click();
    await page.locator('#issue-1 [aria-pressed=true]').waitFor();
    await page.getByLabel('State').selectOption('accepted');
    await expect.poll(listed).toEqual([FINDING.claim]);
    await page.getByLabel('Severity').selectOption('nit');
    await page.getByText('No recommended issue matches the filter').waitFor();
    await page.getByLabel('State').selectOption('undecided');
    await expect.poll(listed).toEqual([nit.claim]);

    await page.goBack();
    await page.getByLabel('Search the runs').fill('old-');
    const last = page.getByRole('link', { name: /old-9/ });
    await last.scrollIntoViewIfNeeded();
    const place = await page.evaluate(() => scrollY);
    expect(place).toBeGreaterThan(500);
    await last.click();
    await page.locator('.seat').waitFor();
    await page.goBack();
    await page.waitForFunction((wanted) => scrollY === wanted, place);
    expect(await page.getByLabel('Search the runs').inputValue()).toBe('old-');

    await page.getByRole('link', { name: 'Spend', exact: true }).click();
    await page.getByRole('row', { name: new RegExp(`${row.ts.slice(0, 10)} ~\\$`) }).waitFor();
    await page.getByLabel('Period').selectOption('All time');
    await page.getByRole('row', { name: /2020-03-04 ~\$7\.25/ }).waitFor();
    const wide = page.viewportSize();
    await page.setViewportSize({ width: 390, height: 800 });
    const tokens = await page.getByRole('columnheader', { name: 'Tokens' }).first().boundingBox();
    expect(tokens.x + tokens.width).toBeLessThanOrEqual(390);
    await page.setViewportSize(wide);
    await expectAccessible(page);

    const resumed = await box.serve(['resume', 'chat', '--chat', 'window']);
    const chat = await openPage(resumed.url);
    await chat.getByText('Your turn').waitFor();
    await chat.getByLabel('Message').fill('Once more');
    await chat.getByLabel('Message').press('Enter');
    await chat.getByText('An answer.').nth(1).waitFor();
    await chat.getByText('Your turn').waitFor();
    const total = /~\$[\d.]+/.exec(await chat.locator('h1').innerText())[0];
    await page.goto(url.replace(/(#.*)?$/, '#/runs/chat'));
    await page.locator('.facts').getByText(total).waitFor();
  });
});
