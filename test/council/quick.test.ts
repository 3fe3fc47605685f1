import { expect, test } from 'vitest';
import { ballotOf, FINDING, judgement, type Override, review, scriptedCouncil } from '../support/council.ts';
import { channelsOf, expectSoundFiles, PRICING } from './support.ts';

const LONE = { id: 2, severity: 'major', claim: 'A null item has no price, and crashes the loop', quote: 'item.price' };
const NIT = { ...FINDING, severity: 'nit' };

/** Seat a alone raises `LONE`, beside a nit that all raise. */
const withLoneFinding =
  (judge: Override): Override =>
  (request) =>
    request.role === 'judge' ? judge(request) : { text: review(request.model === 'a' ? [NIT, LONE] : [NIT]) };

test('two raisers fail the gate of a quick run, with no judge and no chair', async () => {
  const box = await scriptedCouncil(undefined, { pricing: PRICING });
  const { code, stderr } = await box.council('--quick', '--fail-on', 'major', '--chair', 'boss');
  expect(code).toBe(3);
  expect(stderr).toContain('boss is not called');
  expect(box.legsCalled().sort()).toEqual(['s1-1', 's1-2', 's1-3']);
  expect(box.runFile('run.json')).toMatchObject({ status: 'complete', quick: true, chair: null });
  expectSoundFiles(box);
});

test('a lone finding below the level of the gate calls no judge, and the run is a whole pass', async () => {
  const box = await scriptedCouncil(withLoneFinding(() => undefined));
  const { code, stdout } = await box.council('--quick', '--fail-on', 'blocker');
  expect([code, box.legsCalled().length]).toEqual([0, 3]);
  expect(stdout).toContain('The quick check found nothing that blocks');
  expect(box.runFile('run.json')).toMatchObject({ status: 'complete', gate: { status: 'pass' } });
  const again = await box.run(['council', 'tally', 'council-r/tally-input.json', '--json']);
  expect(JSON.parse(again.stdout).gate.status).toBe('pass');
});

test.each([
  ['agree', 'a,b,c', 3],
  ['agree', 'a,b', 3],
  ['dispute', 'a,b', 0],
])('the other seats vote on a lone finding that could fail the gate: %s on %s', async (vote, models, exitCode) => {
  const box = await scriptedCouncil(withLoneFinding(({ prompt }) => ({ text: judgement(prompt, () => vote) })));
  const { code } = await box.council('--quick', '--fail-on', 'major', '--models', models);
  expect(code).toBe(exitCode);
  const asked = box.provider.requests.filter(({ role }) => role !== 'seat');
  expect(asked.map(({ model, role, prompt }) => `${model} ${role} ${ballotOf(prompt).ids}`).sort()).toEqual(
    models
      .split(',')
      .slice(1)
      .map((model) => `${model} judge A2`),
  );
  expect(box.runFile('run.json').status).toBe('complete');
  expect(box.runFile('verdict.json')).toMatchObject({ quick: true, ranked: false });
});

test('a lone finding that no judge voted on keeps a quick run from passing', async () => {
  const box = await scriptedCouncil(withLoneFinding(() => ({ status: 400 })));
  const { code } = await box.council('--quick', '--fail-on', 'major');
  expect([code, box.runFile('run.json').gate.status]).toEqual([2, 'inconclusive']);
  expect(channelsOf(box.runFile('run.json'))).toContain('stage2-judge');
});

test('the estimate of a quick run counts the reviews alone, and a debate is refused', async () => {
  const box = await scriptedCouncil(undefined, { pricing: PRICING });
  const estimate = JSON.parse((await box.council('--quick', '--dry-run', '--json')).stdout);
  expect(estimate).toMatchObject({ quick: true, calls: 3, chair: null });
  expect(estimate.cost.amount).toBeCloseTo(3 * estimate.seats[0].estimate, 9);
  const refused = await box.council('--quick', '--debate');
  expect([refused.code, box.legsCalled()]).toEqual([1, []]);
  expect(refused.stderr).toContain('--no-debate');
});
