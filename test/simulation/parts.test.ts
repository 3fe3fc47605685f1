import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scenariosInParts } from './scenario.ts';
import { simulate } from './simulate.ts';

test('the guarantees hold for each part of a large change', async () => {
  const seen = new Set<string>();
  const property = fc.asyncProperty(scenariosInParts, async (scenario) => {
    for (const sight of await simulate(scenario)) seen.add(sight);
  });
  await fc.assert(property, { seed: 1, numRuns: 60, includeErrorInReport: true, endOnFailure: true });
  expect([...seen]).toEqual(
    expect.arrayContaining([
      ...['exit 0', 'exit 1', 'exit 2', 'crashed', 'aborted', 'reopened', 'superseded', 'part debate-revote'],
      ...['part reviewed', 'ceiling', 'part-limit', 'too-few-seats', 'too-few-judges', 'parts-left-out'],
    ]),
  );
});

test('an issue is proved at the base though its part lost its judges', async () => {
  const [scenario] = fc.sample(scenariosInParts, { seed: 5539, numRuns: 1 });
  const seen = await simulate({ ...scenario, interruptions: [] });
  expect(seen).toEqual(expect.arrayContaining(['too-few-judges', 'proof running-at-base', 'proof reproduced']));
});
