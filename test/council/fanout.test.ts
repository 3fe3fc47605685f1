import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scriptedCouncil } from '../support/council.ts';
import { until } from '../support/sandbox.ts';
import { expectValid } from '../support/schemas.ts';
import { expectSoundFiles, PRICING } from './support.ts';

const fanout = (models: string, ...flags: string[]) => [
  'fanout',
  '--prompt',
  '- why?',
  '--wave-id',
  '00123456',
  '--models',
  models,
  ...flags,
];

test('every answer is printed in input order, fenced, whichever came first', async () => {
  const box = await scriptedCouncil(({ model }) => (model === 'a' ? { text: 'Slow.', delayMs: 200 } : undefined));
  const { code, stdout } = await box.run(fanout('a,b,b'));
  expect(code).toBe(0);
  expect(stdout).toMatch(/## 1\. a[\s\S]*<untrusted_sidecar_output[\s\S]*Slow\.[\s\S]*## 2\. b[\s\S]*## 3\. b/);
  expect(box.provider.requests[0]).toMatchObject({ role: 'leg', prompt: expect.stringContaining('- why?') });
  expect(box.spendRows().map(({ waveId }) => waveId)).toEqual(Array(3).fill('00123456'));
  expectSoundFiles(box);
});

test('an unroutable leg and one that times out each fail alone', async () => {
  const box = await scriptedCouncil(({ model }) => (model === 'b' ? { end: 'hang' } : undefined));
  const { code, json } = await box.run(fanout('a,b,gemini', '--timeout', '0.05', '--json'));
  expectValid('wave', json());
  expect([code, json().status, json().legs.map(({ status }) => status)]).toEqual([
    2,
    'partial',
    ['complete', 'timeout', 'error'],
  ]);
});

test('an aborted wave still prints its document', async () => {
  const box = await scriptedCouncil(({ model }) => (model === 'b' ? { end: 'hang' } : undefined));
  const { done } = box.start(fanout('a,b', '--json'));
  await until(() => box.spendRows().length === 1);
  await box.run(['abort', '00123456']);
  const { code, json } = await done;
  expect([code, json().counts]).toEqual([143, { total: 2, complete: 1, error: 0, timeout: 0, aborted: 1 }]);
});

test('--retry-failed sends the failed legs again, byte for byte, and leaves the old wave alone', async () => {
  let down = true;
  const box = await scriptedCouncil(({ model }) => (down && model !== 'a' ? { status: 500 } : undefined));
  await box.run(fanout('a,b,c', '--tag', 'nightly'));
  const before = box.read(box.sessionPath('00123456', 'wave.json'));
  down = false;
  const retried = (await box.run(['fanout', '--retry-failed', '00123456', '--models', 'c', '--json'])).json();
  expect(retried).toMatchObject({
    retryOf: '00123456',
    tag: 'nightly',
    effective: [{ origLegId: '00123456-3', status: 'complete' }],
  });
  const [first, again, ...others] = box.provider.requests.filter(({ model }) => model === 'c');
  expect([again.body, others, box.provider.requests.length]).toEqual([first.body, [], 4]);
  expect(box.read(box.sessionPath('00123456', 'wave.json'))).toBe(before);
  expect(box.readJson(box.sessionPath('00123456', 'metadata.json')).retriedBy).toEqual([retried.waveId]);
  expect((await box.run(['fanout', '--retry-failed', retried.waveId])).code).toBe(0);
  expect((await box.run(['fanout', '--retry-failed', 'nope', '--json'])).json().error.code).toBe('BAD_ARGS');
  expectSoundFiles(box);
});

test('--retry-failed refuses a running wave, and takes one whose process was killed', async () => {
  let hangs = true;
  const box = await scriptedCouncil(({ model }) => (hangs && model === 'b' ? { end: 'hang' } : undefined));
  const { child, done } = box.start(fanout('a,b'));
  const statusOf = (leg: number) => box.readJson(box.sessionPath(`00123456-${leg}`, 'metadata.json')).status;
  await until(() => statusOf(1) === 'complete' && box.provider.requests.length === 2);
  const retry = async () => (await box.run(['fanout', '--retry-failed', '00123456', '--json'])).json();
  expect((await retry()).error.message).toMatch(/still running/);
  child.kill('SIGKILL');
  await done;
  hangs = false;
  expect((await box.run(['status', '00123456'])).stdout).toContain('amicus fanout --retry-failed 00123456');
  expect(await retry()).toMatchObject({ status: 'complete', effective: [{ origLegId: '00123456-2' }] });
  expect(box.provider.requests.map(({ model }) => model).sort()).toEqual(['a', 'b', 'b']);
});

test('a fallback is taken only when asked for, and each attempt has its row', async () => {
  const config = { fallbacks: { chains: { 'lab/a': ['lab/b', 'lab/c'] } } };
  const box = await scriptedCouncil(({ model }) => (model === 'c' ? undefined : { status: 429 }), { config });
  expect((await box.run(['fanout', '--prompt', 'Why?', '--models', 'a'])).code).toBe(1);
  const [leg] = (await box.run(fanout('a', '--fallback', '--json'))).json().legs;
  expect(leg).toMatchObject({
    model: 'lab/c',
    modelInput: 'a',
    fallback: { from: 'lab/a', reason: 'rate-limit', attempts: 2 },
  });
  expect(
    box
      .spendRows()
      .slice(1)
      .map(({ model, attempt, substitutedFor }) => [model, attempt, substitutedFor]),
  ).toEqual([
    ['lab/a', undefined, undefined],
    ['lab/b', 2, 'lab/a'],
    ['lab/c', 3, 'lab/a'],
  ]);
  expectSoundFiles(box);
});

test('the ceiling refuses a wave that it cannot cover, and lowers the caps of one that it can', async () => {
  const box = await scriptedCouncil(undefined, { pricing: PRICING });
  expect((await box.run(fanout('a,b', '--max-cost', '0.05', '--json'))).json().error.code).toBe('BUDGET_EXCEEDED');
  expect((await box.run(fanout('a,b', '--max-cost', '0.2'))).code).toBe(0);
  const caps = box.provider.requests.reduce((sum, request) => sum + request.maxOutputTokens, 0);
  expect(caps * PRICING.completion).toBeLessThan(0.2);
});

test('a retry keeps the ceiling of its wave', async () => {
  const box = await scriptedCouncil(() => ({ status: 402 }), { pricing: PRICING });
  await box.run(fanout('a,b', '--max-cost', '0.5'));
  const { stderr } = await box.run(['fanout', '--retry-failed', '00123456']);
  expect(stderr).toContain('up to $0.5000 more, the ceiling that it had before');
});

test('a retry refuses a ceiling that paid for no call, and flags that could not change the saved messages', async () => {
  const box = await scriptedCouncil(undefined, { pricing: PRICING });
  await box.run(fanout('a,b', '--max-cost', '0.000001', '--no-cost-gate'));
  const retry = (...flags: string[]) => box.run(['fanout', '--retry-failed', '00123456', ...flags]);
  expect((await retry()).stderr).toContain('Raise the ceiling with --max-cost 0.65');
  expect((await retry('--max-cost', '0.01')).stderr).toContain('over the ceiling');
  for (const flags of [['--no-context'], ['--summary-length', 'brief'], ['--agent', 'Build']]) {
    expect(await retry('--max-cost', '5', ...flags)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`Leave out ${flags[0]}`),
    });
  }
  expect(box.provider.requests).toEqual([]);
  const { usage, waveId } = (await retry('--max-cost', '5', '--agent', 'Plan', '--json')).json();
  expect(usage.cost.amount).toBeGreaterThan(0);
  const rows = (await box.run(['list', '--json'])).json();
  expect(rows.find(({ id }) => id === waveId).cost.amount).toBe(usage.cost.amount);
});

test("an id whose waves or legs would replace another run is refused, though not for an earlier run's own", async () => {
  const box = await scriptedCouncil();
  const start = (id: string) =>
    box.run(['start', '--no-ui', '--model', 'a', '--prompt', 'Keep this.', '--task-id', id]);
  for (const id of ['00123456-3', 'r-s2', 'other-fix']) await start(id);
  for (const refused of [await box.run(fanout('a,b,c')), await box.council()]) {
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/would need (00123456-3|r-s2) too/) });
  }
  expect(box.provider.requests).toHaveLength(3);
  expect((await box.run(['read', 'r-s2', '--conversation'])).stdout).toContain('Keep this.');
  expect((await box.run(fanout('a,b'))).code).toBe(0);
  const other = () => box.run(['council', 'run', '--prompt-file', 'brief.md', '--models', 'a,b', '--run-id', 'other']);
  expect((await other()).code).toBe(0);
  rmSync(box.path('council-other'), { recursive: true });
  expect((await other()).code).toBe(0);
});

test('an answer that was cut, or that another model gave, says so wherever it is read', async () => {
  const config = { fallbacks: { chains: { 'lab/a': ['lab/c'] } } };
  const replies = { a: { status: 429 }, b: { text: 'Half an ans', finish: 'length' } };
  const box = await scriptedCouncil(({ model }) => replies[model], { config, env: { COLUMNS: '120' } });
  const launched = await box.run(fanout('a,b', '--fallback'));
  for (const { stdout } of [launched, await box.run(['read', '00123456']), await box.run(['status', '00123456'])]) {
    expect(stdout).toMatch(/in place of lab\/a[\s\S]*cut at the output cap/);
  }
  expect((await box.run(['status', '00123456-2', '--json'])).json().truncated).toBe(true);
});

test('LOG_LEVEL=info tells of each call on stderr', async () => {
  const box = await scriptedCouncil(({ model }) => (model === 'b' ? { status: 500 } : undefined), {
    env: { LOG_LEVEL: 'info' },
  });
  const { stderr } = await box.run(fanout('a,b'));
  for (const line of ['-1: calling lab/a (local)', '-1: answered', '-2: failed (server)'])
    expect(stderr).toContain(line);
});

test('a retry keeps to a config ceiling that is lower, and a refused repeat names the failure before it', async () => {
  const box = await scriptedCouncil(() => ({ text: 'So', end: 'drop' }), {
    pricing: { prompt: 0, completion: 1e-5 },
    config: { maxCost: 0.05 },
    env: { AMICUS_LEG_RETRIES: '1' },
  });
  await box.run(fanout('a', '--max-cost', '5'));
  const [leg] = (await box.run(['fanout', '--retry-failed', '00123456', '--json'])).json().legs;
  expect(leg.error).toMatch(/BUDGET_EXCEEDED.*\$0\.0500 ceiling.*dropped the connection/);
});
