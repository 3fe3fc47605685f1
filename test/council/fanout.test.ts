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
