import { existsSync, readFileSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { readJsonLines } from '../../src/store/files/jsonl.ts';
import { chance } from '../simulation/scenario.ts';
import { scriptedCouncil } from '../support/council.ts';
import { until } from '../support/sandbox.ts';
import { expectChained, expectSoundFiles, filesUnder, PRICING } from './support.ts';

const RESUME = ['council', 'resume', 'r', '--json'];

/** A council whose third judge never answers the first time, once the other two have. */
async function stuckCouncil() {
  let stuck = true;
  const box = await scriptedCouncil(
    ({ legId }) => (stuck && legId === 'r-s2-3' ? { text: 'So far', end: 'hang' } : undefined),
    { pricing: PRICING },
  );
  const running = box.start(box.args('--json'));
  await until(
    () => box.spendRows().length === 5 && box.readJson(box.sessionPath('r-s2-3', 'progress.json')).latestText,
  );
  stuck = false;
  return { box, ...running };
}

const STOPS = [
  { way: 'amicus abort', exitCode: 143 },
  // Windows has no signal that a process can catch from another.
  ...(process.platform === 'win32'
    ? []
    : [
        { way: 'SIGINT', exitCode: 130 },
        { way: 'SIGTERM', exitCode: 143 },
      ]),
];

test.each(STOPS)('$way closes the connections and keeps what was paid for', async ({ way, exitCode }) => {
  const { box, child, done } = await stuckCouncil();
  if (way.startsWith('SIG')) child.kill(way);
  else expect((await box.run(['abort', 'r', '--json'])).json()).toMatchObject({ ok: true, type: 'abort' });
  const { code, json } = await done;
  expect([code, json().status, json().usage.unknownLegs]).toEqual([exitCode, 'aborted', 1]);
  expect(json().usage.cost.amount).toBeGreaterThan(0);
  await until(() => box.provider.requests.every((request) => request.closed));
  expect(box.read(box.sessionPath('r-s2-3', 'partial.md'))).toBe('So far');

  expect((await box.run(RESUME)).json()).toMatchObject({ status: 'complete', exitCode: 0 });
  expect(box.legsCalled().slice(6)).toEqual(['s2-3', 'ch1-1']);
  expect(box.spendRows()).toHaveLength(8);
  expect(box.runFile('events.jsonl').filter(({ event }) => event === 'run-resumed')).toHaveLength(1);
  expectSoundFiles(box);
});

test('a living run is refused, a killed one names its remedy, and a finished one prints its result', async () => {
  const { box, child, done } = await stuckCouncil();
  expect((await box.run(RESUME)).json().error.message).toContain('still running');
  child.kill('SIGKILL');
  await done;
  expect((await box.run(['status', 'r'])).stdout).toContain('amicus council resume r');
  const crashed = (await box.run(['list', '--status', 'crashed', '--json'])).json();
  expect(crashed.map(({ id }) => id)).toContain('r');
  const resumes = await Promise.all([box.run(RESUME), box.run(RESUME)]);
  expect(resumes.map(({ code }) => code)).toContain(0);
  expect((await box.run(['council', 'resume', 'council-r'])).stdout).toContain('Verdict: Fix these first');
  expect(box.legsCalled().slice(6)).toEqual(['s2-3', 'ch1-1']);
});

test("the time that a killed run had spent waiting for a reply stays in the run's time", async () => {
  const { box, child, done } = await stuckCouncil();
  await sleep(2500);
  child.kill('SIGKILL');
  await done;
  const { completedAt: lastSeenAt } = (await box.run(['status', 'r', '--json'])).json();
  await box.run(RESUME);
  const { pause } = box.readLines('council-r/journal.jsonl').findLast(({ kind }) => kind === 'plan');
  expect(pause.from).toBe(lastSeenAt);
});

test('a run that missed its quorum calls only the lost seats again', async () => {
  let down = true;
  const box = await scriptedCouncil(({ model }) => (down && model !== 'a' ? { status: 401 } : undefined));
  expect((await box.council('--json')).json().error.code).toBe('COUNCIL_QUORUM');
  down = false;
  expect((await box.run(RESUME)).json().exitCode).toBe(0);
  expect(box.legsCalled().slice(5, 7).sort()).toEqual(['s1r1-1', 's1r1-2']);
  expect(box.legsCalled().filter((leg) => leg === 's1-1')).toHaveLength(1);
});

test('a run that the ceiling stopped goes on only under a higher one', async () => {
  const box = await scriptedCouncil(undefined, { pricing: PRICING });
  expect((await box.council('--max-cost', '0.01', '--json')).json().error.code).toBe('COST_EXCEEDED');
  expect((await box.run(RESUME)).json().error.code).toBe('COST_EXCEEDED');
  expect(box.provider.requests).toEqual([]);
  expect((await box.run([...RESUME, '--max-cost', '1'])).json()).toMatchObject({
    exitCode: 0,
    options: { maxCost: 1 },
  });
});

test('when the run directory cannot be written, the answers that were paid for are printed', async () => {
  const box = await scriptedCouncil(({ legId }) => {
    if (legId !== 'r-s1-1') return undefined;
    rmSync(box.path('council-r'), { recursive: true });
    box.write('council-r', 'No longer a directory.');
  });
  const { code, stderr } = await box.council();
  expect([code, stderr]).toEqual([1, expect.stringMatching(/The answer of a \(seat\):[\s\S]*I read it all[\s\S]*→ /)]);
  expect(box.legsCalled().filter((leg) => !leg.startsWith('s1-'))).toEqual([]);
});

describe('a process killed at a random moment', () => {
  test.each(Array.from({ length: 50 }, (_, seed) => seed))('resumes, with seed %i', async (seed) => {
    const box = await scriptedCouncil(({ legId }) => (legId === 'r-s1-2' ? { status: 500 } : undefined), {
      pricing: PRICING,
    });
    const { child, done } = box.start(box.args('--models', 'a,a,b'));
    // From a random call on, since a moment in time would mean something else on every machine.
    const calls = Math.floor(chance(seed, 'calls') * 9);
    await until(
      () => existsSync(box.path('council-r', 'run.json')) && box.provider.requests.length >= calls,
      'the moment',
      1,
    );
    await sleep(chance(seed, 'delay') * 30);
    child.kill('SIGKILL');
    await done;

    for (const path of filesUnder(box.root).filter((file) => file.endsWith('.json')))
      JSON.parse(readFileSync(path, 'utf8'));
    const journal = readJsonLines<any>(box.path('council-r', 'journal.jsonl'));
    const answered = journal.filter((entry) => entry.reply).map((entry) => entry.legId);
    const resumed = await box.run(RESUME);
    expect(resumed.json()).toMatchObject({ exitCode: 0, overallVerdict: 'Fix these first' });
    const called = box.provider.requests.map(({ legId }) => legId);
    expect(called.filter((legId) => answered.includes(legId)).sort()).toEqual(answered.sort());
    const rows = readJsonLines<any>(box.path(box.configDir, 'spend-ledger.jsonl'));
    expect(new Set(rows.map(({ id }) => id)).size).toBe(rows.length);
    expect(rows.filter(({ status }) => status === 'complete')).toHaveLength(7);
    expect(readJsonLines(box.path(box.configDir, 'council-ledger.jsonl'))).toHaveLength(2);
    expectChained(readJsonLines(box.path('council-r', 'events.jsonl')));
  });
});
