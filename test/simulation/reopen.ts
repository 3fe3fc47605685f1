// A run that has ended, resumed until it lacks nothing, must come to the tally of a run that met no trouble.
import assert from 'node:assert/strict';
import { checkReopenedRun } from './checks.ts';
import { fateOfLeg, type Scenario } from './scenario.ts';
import { Simulation } from './world.ts';

const NO_LIMITS = { maxCost: null, deadlineMs: 0, hasPartLimit: false };
const NO_FAULTS = { faultPercent: 0, trouble: null, suspension: null };

function scores({ disk }: Simulation) {
  const { runStats: _, ...tally } = disk.files['tally.json'];
  return tally;
}

/** `ended` has run `scenario` to its end. Gives what it came across. */
export async function checkReopening(ended: Simulation, scenario: Scenario): Promise<string[]> {
  if (!ended.lacksCalls) return [];
  // First with the faults still there, so that calls which a limit had stopped fail, and join the retries late.
  ended.change(NO_LIMITS);
  await ended.process();
  checkReopenedRun(ended);
  const wasSloppy = ended.provider.served.some(({ legId }) => fateOfLeg(scenario, legId) === 'sloppy');

  ended.change(NO_FAULTS);
  const writes = ended.writes;
  for (const { kind, at } of scenario.interruptions) {
    if (ended.lacksCalls) await ended.process({ kind, atWrite: Math.floor(at * writes) });
  }
  if (ended.lacksCalls) await ended.process();
  // A process that was killed before it could reopen the run, or aborted, is followed by one that only closes it.
  if (ended.lacksCalls && scenario.interruptions.length > 0) await ended.process();
  // One that was killed just after writing its result lacks no call, but has not yet returned it.
  if (!ended.run) await ended.process();
  checkReopenedRun(ended);
  assert.ok(!ended.lacksCalls, 'with the trouble over, a resume makes every call that the run lacks');

  // A reply that was paid for stands, even one that cannot be read, or that another model gave in place of a seat's.
  if (wasSloppy || ended.disk.events.some(({ event }) => event === 'leg-fallback')) return [];
  const untroubled = new Simulation({ ...scenario, ...NO_LIMITS, ...NO_FAULTS });
  await untroubled.process();
  assert.deepEqual(scores(ended), scores(untroubled), 'a resumed run has the tally of an untroubled one');
  const setAside = ended.disk.files['verdict.json'].runStats.filter(({ role }) => role === 'superseded');
  return ['reopened', ...(setAside.some(({ status }) => status === 'complete') ? ['superseded'] : [])];
}
