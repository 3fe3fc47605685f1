import { execFile } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { FINDING, review, scriptedCouncil, usualReply } from '../support/council.ts';
import { REPOSITORY, until } from '../support/sandbox.ts';
import { channelsOf, expectSoundFiles, onLegs, PRICING, rolesOf } from './support.ts';

const signed = ({ role, legId }) => (role === 'seat' ? { text: review([FINDING], `By ${legId}.`) } : undefined);
const fatesOf = (run) => run.degrades.map(({ channel, data }) => [channel, data.seat ?? data.seats, data.fate]);

test('twin seats: the second heals, and each keeps its own review', async () => {
  const box = await scriptedCouncil((request) => onLegs(/^s1-2/, { status: 500 })(request) ?? signed(request));
  const { code, stderr, json } = await box.council('--models', 'a,a,b', '--json');
  expect([code, fatesOf(json())]).toEqual([0, [['stage1-retry', 'a#2', undefined]]]);
  expect(stderr).toContain('Recovered: Seat a#2');
  expect([box.runFile('review-a-1.md'), box.runFile('review-a-2.md')]).toEqual([
    expect.stringContaining('By r-s1-1.'),
    expect.stringContaining('By r-s1r1-1.'),
  ]);
  expect(rolesOf(box.runFile('verdict.json')).slice(0, 4)).toEqual([
    'a#1 seat',
    'a#2 superseded',
    'a#2 seat',
    'b seat',
  ]);
  const [first, retry] = ['r-s1-2', 'r-s1r1-1'].map((id) => box.provider.requests.find(({ legId }) => legId === id));
  expect(retry.body).toEqual(first.body);
  expect(box.spendRows().find((row) => row.taskId === 'r-s1r1-1').retryOfWaveId).toBe('r-s1');
  expectSoundFiles(box);
});

test('partial heal: of two dead twins, only the one still lost is reported', async () => {
  const box = await scriptedCouncil(onLegs(/^s1-[12]|s1r1-1/, { status: 500 }));
  const { code, json } = await box.council('--models', 'a,a,b', '--json');
  expect([code, json().status]).toEqual([2, 'partial']);
  expect(fatesOf(json())).toEqual([
    ['dead-leg', 'a#1', 'still-dead'],
    ['stage1-retry', 'a#2', undefined],
  ]);
  expect(box.runFile('verdict.json').seatsReviewed).toMatchObject({ reviewed: 2, of: 3 });
  expect(box.runFile('events.jsonl').find(({ event }) => event === 'retry-terminal').to).toBe('partial');
  expectSoundFiles(box);
});

test('dead wave: its seats are retried together, and a loss keeps its origin', async () => {
  const box = await scriptedCouncil(onLegs(/s1r1-3/, { status: 500 }));
  box.write(box.sessionPath('r-s1'), 'A file stands where the directory should go.');
  const { code, json } = await box.council('--json');
  expect(code).toBe(2);
  expect(fatesOf(json())).toEqual([
    ['stage1-retry', 'a', undefined],
    ['stage1-retry', 'b', undefined],
    ['dead-wave', ['c'], 'still-dead'],
  ]);
  expect(json().degrades[0].data.firstFailure.class).toBe('wave');
  expectSoundFiles(box);
});

test('retry units run one after another: the bench, then the critic', async () => {
  const box = await scriptedCouncil(onLegs(/^(s1-1|c1-1)/, { status: 500 }));
  expect((await box.council('--critic', 'a')).code).toBe(0);
  const units = box.runFile('events.jsonl').filter(({ event }) => /^retry-(started|terminal)/.test(event));
  expect(units.map(({ waveId }) => waveId)).toEqual(['r-s1r1', 'r-s1r1', 'r-c1r1', 'r-c1r1']);
});

test('a worker thread that dies costs only the leg that it held', async () => {
  const box = await scriptedCouncil(onLegs(/^s1-3/, { text: 'Half', end: 'hang' }));
  const preload = `process.once('worker', (worker) => process.stdin.once('data', () => worker.terminate()).unref());`;
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(box.write('../end-worker.cjs', preload))}` };
  const { child, done } = box.start(box.args('--json'), { env, input: null });
  await until(() => box.spendRows().length === 2 && box.provider.requests.length === 3);
  child.stdin.end('now');
  const run = (await done).json();
  expect([run.exitCode, fatesOf(run)]).toEqual([0, [['stage1-retry', 'c', undefined]]]);
  expect(run.degrades[0].data.firstFailure).toMatchObject({
    class: 'missing',
    reason: expect.stringContaining('worker thread'),
  });
  expect(box.spendRows()).toHaveLength(box.provider.requests.length);
});

test('a silent seat is cut, and has twice as long on its retry', async () => {
  const box = await scriptedCouncil(onLegs(/^s1-1|s1r1/, { text: 'One', end: 'keep-alive' }), {
    env: { AMICUS_NO_OUTPUT_BACKSTOP_MS: '2000' },
  });
  const [note] = (await box.council('--json')).json().degrades;
  expect(note.why).toMatch(/^NO_OUTPUT_BACKSTOP: .* 2(\.0)?s.*failed too: NO_OUTPUT_BACKSTOP: .* 4(\.0)?s/);
  expect(box.read(box.sessionPath('r-s1-1', 'partial.md'))).toBe('One');
});

test('when every provider is out of quota there is one error with the cause, and no loop', async () => {
  const body = { error: { code: 'insufficient_quota', message: 'You exceeded your current quota.' } };
  const box = await scriptedCouncil(() => ({ status: 429, body }), { env: { AMICUS_LEG_RETRIES: '2' } });
  const { code, json } = await box.council('--json');
  expect([code, json().error.code, json().error.message]).toEqual([
    1,
    'COUNCIL_QUORUM',
    expect.stringContaining('quota'),
  ]);
  expect(box.provider.requests).toHaveLength(6);
});

test('at the deadline the run ends with what it has', async () => {
  const box = await scriptedCouncil(onLegs(/s2-3/, { end: 'hang' }));
  const run = (await box.council('--deadline', '0.1', '--json')).json();
  expect([run.exitCode, channelsOf(run), run.overallVerdict]).toEqual([2, ['deadline', 'deadline'], null]);
  expect(box.runFile('verdict.json').issues[0].recommended).toBe(true);
});

test.each([0.5, 0.26, 0.1])('models that use their whole cap stay under a ceiling of $%d', async (ceiling) => {
  let billed = 0;
  const greedy = ({ prompt, maxOutputTokens: output, ...request }) => {
    const input = Math.ceil(prompt.length / 3);
    billed += input * PRICING.prompt + output * PRICING.completion;
    return { ...usualReply({ prompt, ...request }), usage: { input, output } };
  };
  const box = await scriptedCouncil(greedy, { pricing: PRICING });
  await box.council('--max-cost', String(ceiling));
  const run = box.runFile('run.json');
  expect(billed).toBeGreaterThan(ceiling / 2);
  expect(billed).toBeLessThanOrEqual(ceiling);
  expect(run.usage.cost.amount).toBeCloseTo(billed, 9);
  expect(run.error?.code ?? run.status).toBe({ 0.5: 'complete', 0.26: 'partial', 0.1: 'COST_EXCEEDED' }[ceiling]);
  expectSoundFiles(box);
});

test('an install whose worker cannot start says so at once', async () => {
  const box = await scriptedCouncil();
  const copy = join(box.root, 'copy', 'dist');
  cpSync(join(REPOSITORY, 'dist'), copy, { recursive: true, filter: (path) => !path.endsWith('leg-worker.js') });
  const options = { cwd: box.project, env: box.env };
  const failure = await promisify(execFile)(process.execPath, [join(copy, 'cli.js'), ...box.args()], options).catch(
    (error) => error,
  );
  expect(failure).toMatchObject({ code: 1, stderr: expect.stringContaining('may need installing again') });
});

test('list shows what a council has cost so far, live and after a crash', async () => {
  const box = await scriptedCouncil(({ model }) => (model === 'c' ? { end: 'hang' } : undefined), {
    pricing: { prompt: 1e-6, completion: 1e-6 },
  });
  const { child, done } = box.start(box.args());
  const listedCost = async () => (await box.run(['list', '--json'])).json().find(({ id }) => id === 'r')?.cost?.amount;
  await until(listedCost, 'a cost in the list');
  child.kill('SIGKILL');
  await done;
  expect(await listedCost()).toBeGreaterThan(0);
});
