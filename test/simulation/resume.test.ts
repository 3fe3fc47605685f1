import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scenarios } from './scenario.ts';
import { simulate } from './simulate.ts';
import { Simulation } from './world.ts';

const CALM = { faultPercent: 0, trouble: null, suspension: null, maxCost: null, deadlineMs: 0 };

test('a resume that is stopped at once still takes in the reviews that were paid for', async () => {
  const [scenario] = fc.sample(scenarios, { seed: 1, numRuns: 1 });
  const simulation = new Simulation({ ...scenario, ...CALM, models: ['a', 'b', 'c'] });
  await simulation.process();
  const calls = simulation.provider.served.length;
  await simulation.process({ kind: 'abort at start', atWrite: -1 });
  expect(simulation.run).toMatchObject({ status: 'aborted', labelMap: { 'Review A': 'a', 'Review C': 'c' } });
  expect(simulation.provider.served).toHaveLength(calls);
});

test('a run that is killed as it writes a partial result is reopened, and its chair is asked again', async () => {
  const [scenario] = fc.sample(scenarios, { seed: 58167, numRuns: 1 });
  expect(scenario).toMatchObject({
    trouble: { kind: 'outage' },
    interruptions: [{ kind: 'crash' }, { kind: 'crash' }],
  });
  expect(await simulate(scenario)).toContain('crashed');
});
