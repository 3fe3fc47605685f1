import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isQuick, isTask, scenarios } from './scenario.ts';
import { simulate } from './simulate.ts';

test('the guarantees hold over random benches, faults, orderings, aborts and crashes', async () => {
  const seen = new Set<string>();
  const property = fc.asyncProperty(scenarios, async (scenario) => {
    for (const sight of await simulate(scenario)) {
      seen.add(sight);
      if (isTask(scenario)) seen.add(`task ${sight}`);
      if (isQuick(scenario)) seen.add(`quick ${sight}`);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 300, includeErrorInReport: true });
  // The scenarios are worth something only while they still reach all of these.
  expect([...seen]).toEqual(
    expect.arrayContaining([
      ...['exit 0', 'exit 1', 'exit 2', 'exit 3', 'COUNCIL_QUORUM', 'COST_EXCEEDED', 'crashed', 'aborted'],
      ...['reopened', 'superseded', 'stage2-retry', 'repair repaired', 'repair unrepaired', 'chair asking-deputy'],
      ...['stage1-retry', 'still-dead', 'skipped', 'dead-leg', 'dead-wave', 'seat-unbound', 'leg-fallback'],
      ...['budget-refusal', 'deadline', 'stage2-judge', 'debate-degraded', 'chair-failed', 'chair-substituted'],
      ...[
        'proof reproduced',
        'proof not-reproduced',
        'proof inconclusive',
        'proof running-at-base',
        'proof-unfinished',
      ],
      ...['exit 0', 'exit 2', 'crashed', 'aborted', 'reopened', 'budget-refusal'].map((sight) => `task ${sight}`),
      ...['exit 0', 'exit 2', 'exit 3', 'crashed', 'reopened'].map((sight) => `quick ${sight}`),
      ...['leg queued', 'leg calling.queued', 'admission limited', 'admission widening', 'admission paused'],
    ]),
  );
}, 600_000);
