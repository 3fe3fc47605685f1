import { existsSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { readVerdictLine } from '../../src/domain/replies/verdict-line.ts';
import { connect } from '../mcp/support.ts';
import { describeInBrowser, openPage } from '../support/browser.ts';
import { scriptedCouncil } from '../support/council.ts';
import { pdfOf } from '../support/pdf.ts';
import { until } from '../support/sandbox.ts';
import { CHEAPER, DEARER, LONE, QUESTION, scriptedAnswers } from './support.ts';

const ASK = ['ask', QUESTION, '--run-id', 'r'];
const SHAPE = [
  'Use Postgres',
  'What each model answered',
  'Use DynamoDB.',
  'Where they split',
  DEARER,
  'What only one of them saw',
  LONE,
];

function expectInOrder(text: string, pieces: string[]) {
  let from = 0;
  for (const piece of pieces) {
    expect(text.slice(from)).toContain(piece);
    from = text.indexOf(piece, from);
  }
}

test('a question on which all agree is answered first, on the saved bench, and leaves no gate or ledger row', async () => {
  const box = await scriptedAnswers();
  const { code, stdout } = await box.run(['ask', '--run-id', 'r'], { input: QUESTION });
  expect(code).toBe(0);
  expectInOrder(stdout, [
    'Use Postgres, as a says.',
    'Converged.',
    'Where they agreed',
    CHEAPER,
    'a, b and c said so',
    LONE,
    'not truth',
  ]);
  expect(stdout).not.toMatch(/Gate|Ship it|Where they split|ANSWER:/);
  expect(box.provider.requests[0].prompt).not.toMatch(/defect|what is really wrong/);
  const run = box.runFile('run.json');
  expect(run).toMatchObject({ intent: 'task', overallVerdict: 'Converged', title: QUESTION });
  expect(run).not.toHaveProperty('gate');
  expect(box.runFile('tally.json').meta.intent).toBe('task');
  expect(box.runFile('verdict.json')).toMatchObject({ intent: 'task', gate: { status: 'inconclusive' } });

  const [rebuilt, tallied, gated] = await Promise.all([
    box.run(['council', 'verdict', 'council-r/tally.json', '-o', 'again.json', '--json']),
    box.run(['council', 'tally', 'council-r/tally-input.json']),
    box.run(['council', 'tally', 'council-r/tally-input.json', '--fail-on', 'major']),
  ]);
  expect((await box.run(['prove', 'r'])).stderr).toContain('cannot be proved');
  expect((await box.run(['decide', 'r', '1', 'deny'])).stderr).toContain('no issues to decide');
  expect(rebuilt.json()).toEqual(box.runFile('verdict.json'));
  expect([tallied.code, gated.code]).toEqual([0, 1]);
  expect(existsSync(box.path(box.configDir, 'council-ledger.jsonl'))).toBe(false);
});

test('a dissenter that the chair ignores is shown everywhere, and is not merged with its opposite', async () => {
  const box = await scriptedAnswers({ dissents: true });
  const { stdout } = await box.run(ASK);
  const { stdout: read } = await box.run(['read', 'r']);
  for (const text of [stdout, read, box.runFile('report.md'), box.runFile('report.html')]) {
    expectInOrder(text, SHAPE);
    for (const piece of ['Split', 'c worked out A1.', 'a worked out C1.', 'not truth']) expect(text).toContain(piece);
  }
  expect(
    box
      .runFile('verdict.json')
      .issues.map(({ findingIds }) => findingIds.join())
      .sort(),
  ).toEqual(['A1,B1', 'B2', 'C1']);
});

test('with a dead seat and a dead chair the answers are still shown, and a resume completes the run', async () => {
  let isDown = true;
  const override = ({ model }) => (isDown && ['c', 'boss'].includes(model) ? { status: 500 } : undefined);
  const chairDown = (request) => (isDown && request.role === 'chair' ? { status: 500 } : override(request));
  const box = await scriptedAnswers({ override: chairDown });
  const { code, stdout } = await box.run([...ASK, '--chair', 'boss']);
  expect(code).toBe(2);
  expectInOrder(stdout, ['No answer from the chair', 'a: Use Postgres.', 'Seat c gave no answer', '2 of 3 answered']);
  expect(stdout).not.toMatch(/gate/i);
  isDown = false;
  const resumed = await box.run(['council', 'resume', 'r']);
  expectInOrder(resumed.stdout, ['Converged.', '3 of 3 answered']);
  expect(box.legsCalled().filter((leg) => leg === 's1-1')).toHaveLength(1);
});

test('neither scale is accepted under the other intent', async () => {
  const lines = [
    'ANSWER: Split',
    '**Answer:** converged.',
    'VERDICT: Ship it',
    'ANSWER: Ship it',
    'VERDICT: Split',
    'Answer: Split the table',
    'Answer: Split-brain',
  ];
  expect(lines.map((line) => readVerdictLine(line, 'task'))).toEqual([
    'Split',
    'Converged',
    null,
    null,
    null,
    null,
    null,
  ]);
  expect(lines.map((line) => readVerdictLine(line))).toEqual([null, null, 'Ship it', null, null, null, null]);
  const override = ({ legId }) =>
    ({ 'r-ch1-1': { text: 'Postgres.\nVERDICT: Ship it' }, 'r-ch4-1': { text: 'ANSWER: Insufficient' } })[legId];
  const box = await scriptedAnswers({ override });
  expect((await box.council('--intent', 'task', '--json')).json().overallVerdict).toBe('Insufficient');
});

test('what only a review can use is refused, and a review stores no intent', async () => {
  const box = await scriptedCouncil();
  for (const flags of [['--fail-on', 'major'], ['--claude-review', 'brief.md'], ['--quick']]) {
    const { code, stderr } = await box.council('--intent', 'task', ...flags);
    expect([code, stderr]).toEqual([1, expect.stringContaining(`${flags[0]} is only for reviews`)]);
  }
  expect(box.provider.requests).toEqual([]);
  await box.council('--intent', 'review');
  for (const file of ['run.json', 'tally.json', 'verdict.json'])
    expect(box.read('council-r', file)).not.toContain('"intent"');
});

test('files and piped text go with the question, masked; what cannot be sent stops the run', async () => {
  const box = await scriptedAnswers();
  const token = `ghp_${'a1B2c3D4e'.repeat(4)}`;
  box.write('load.md', `We take 40 orders a second. ${token}`);
  box.write('.env', 'KEY=hidden');
  box.write('logo.png', Buffer.alloc(500, 1));
  const outside = box.write('../prices.pdf', pdfOf([['Cover'], ['A write costs a cent.']]));
  const refusals = { '.env': 'holds credentials', 'logo.png': '(binary)', 'gone.md': 'does not exist' };
  for (const [file, why] of Object.entries(refusals))
    expect((await box.run([...ASK, 'load.md', file])).stderr).toContain(why);
  expect(box.provider.requests).toEqual([]);
  await box.run([...ASK, 'load.md', outside], { input: `From a log: ${token}` });
  const { prompt } = box.provider.requests[0];
  expectInOrder(prompt, [QUESTION, 'From a log:', '1| We take 40 orders', 'p2| A write costs a cent.']);
  expect(prompt).not.toContain(token);
});

test('standard input that stays open and silent does not hold a question up', async () => {
  const box = await scriptedAnswers();
  expect((await box.run([...ASK, '--dry-run', '--json'], { input: null })).json()).toMatchObject({ calls: 7 });
});

test("a follow-up has a review's material and discussion, and goes to its bench or to one model", async () => {
  const box = await scriptedCouncil(({ role, prompt }) =>
    role === 'chair' && prompt.includes('ANSWER:') ? { text: 'So.\nANSWER: Converged' } : undefined,
  );
  await box.council('--models', 'd,e');
  expect((await box.run(['continue', 'r', '--prompt', 'Why?'])).stderr).toContain('amicus ask --about r');
  expect((await box.run(['ask', '--about', 'r', '--issue', '9', 'Why?'])).stderr).toContain('no issue "9"');

  const before = box.provider.requests.length;
  const run = (await box.run(['ask', '--about', 'r', '--issue', '1', 'Why?', '--json'])).json();
  expect(run).toMatchObject({ bench: ['d', 'e'], intent: 'task', title: 'Why?', status: 'complete' });
  const background = [
    'The question: Why?',
    'issue-1',
    'e voted agree: I checked it.',
    'let sum;',
    'I read it all.',
    'The sum must start at zero.',
  ];
  expectInOrder(box.provider.requests[before].prompt, background);

  const calls = box.provider.requests.length;
  const alone = await box.run(['ask', '--about', 'council-r', '--issue', 'a1', '--model', 'f', 'Why?']);
  expect([alone.code, alone.stdout]).toEqual([0, expect.stringContaining('The answer of f.')]);
  expect(box.provider.requests).toHaveLength(calls + 1);
  expectInOrder(box.provider.requests[calls].prompt, background);
});

test('one model gets no tools and no summary form, also when it is retried or continued', async () => {
  let isDown = true;
  const box = await scriptedAnswers({ override: () => (isDown ? { status: 400 } : undefined) });
  const { waveId, legs } = (await box.run(['ask', QUESTION, '--model', 'f', '--json'])).json();
  isDown = false;
  await box.run(['fanout', '--retry-failed', waveId]);
  const more = ['continue', legs[0].taskId, '--prompt', 'And then?', '--no-ui'];
  await box.run(more);
  await box.run([...more, '--agent', 'Plan']);
  const bodies = box.provider.requests.map(({ body }) => body);
  expect(bodies.map(({ tools }) => Boolean(tools))).toEqual([false, false, false, true]);
  expect(JSON.stringify(bodies.slice(0, 3))).not.toMatch(/Sidecar Results|The project is/);
});

test('a table in the answer stays a table, and what went wrong is told in the words of a task', async () => {
  const text = 'Costs:\n| Store | A month |\n|---|--:|\n| **Postgres** | <b>120 | or less |\n\nVERDICT: Ship it';
  const override = ({ role, model, legId }) =>
    legId.startsWith('r-ch') ? { text } : role === 'judge' && model === 'c' ? { status: 500 } : undefined;
  const box = await scriptedAnswers({ override });
  const { stdout } = await box.run(ASK);
  expectInOrder(stdout, [
    'Costs:\n\n  Store      A month\n  Postgres   <b>120 | or less',
    'Not rated',
    'its own answer still counts',
    'no ANSWER line',
  ]);
  expect(stdout).not.toMatch(/review|verdict/i);
  expect(box.runFile('report.html')).toContain('<td><strong>Postgres</strong></td><td>&lt;b>120 | or less</td>');
  expect(box.runFile('report.md')).toContain(
    '> | Store | A month |\n> | --- | --- |\n> | **Postgres** | &lt;b&gt;120 \\| or less |',
  );
  expect(box.runFile('chair-packet.md')).not.toMatch(/no quote|recommended/);
});

test('over MCP: a split with a dead seat, a follow-up of one model, and the task intent', async () => {
  const box = await scriptedAnswers({
    dissents: true,
    override: ({ model }) => (model === 'd' ? { status: 500 } : undefined),
  });
  const mcp = await connect(box);
  const { runId } = await mcp.json('ask', { question: QUESTION, files: ['brief.md'], models: ['a', 'b', 'c', 'd'] });
  expect(await mcp.wait(runId)).toMatchObject({ status: 'partial', overallVerdict: 'Split' });
  expectInOrder(await mcp.text('read', { taskId: runId }), [SHAPE[0], 'Notice:', ...SHAPE.slice(1)]);

  const { waveId } = await mcp.json('ask', { question: 'Why?', about: runId, models: ['e'] });
  expect(await mcp.wait(waveId)).toMatchObject({ status: 'complete' });
  expect(box.provider.requests.at(-1).prompt).toContain(DEARER);

  const task = await mcp.json('council_run', { briefingFile: 'brief.md', models: ['a', 'b'], intent: 'task' });
  expect(await mcp.wait(task.runId)).toMatchObject({ overallVerdict: 'Split' });
  expect(await mcp.text('guide')).toContain('amicus_ask');
});

describeInBrowser('an answer in the Workspace', () => {
  test('has the shape of the report, and no gate or decisions', async () => {
    const box = await scriptedAnswers({ dissents: true });
    await box.run(ASK);
    const { child, output } = box.start(['watch', 'r', '--ui'], { env: { BROWSER: 'none' } });
    onTestFinished(() => void child.kill());
    const page = await openPage(await until(() => /http:\S+/.exec(output.stdout + output.stderr)?.[0], 'the address'));
    await page.getByText('Where they split').waitFor();
    const text = await page.locator('body').innerText();
    for (const piece of [...SHAPE, 'Split', 'not truth']) expect(text).toContain(piece);
    expect(text).not.toMatch(/Gate|Accept/);
    await page.getByRole('link', { name: 'Seats' }).click();
    await page.getByRole('link', { name: 'Answer by a: complete' }).waitFor();
    expect(await page.getByRole('link', { name: /^Review/ }).count()).toBe(0);
  });
});
