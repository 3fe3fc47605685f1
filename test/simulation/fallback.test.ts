import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scenarios } from './scenario.ts';
import { refusal } from './wave-rig.ts';
import { Simulation } from './world.ts';

test("a prover that is its seat's fallback already does not fall back to itself", async () => {
  const [scenario] = fc.sample(scenarios, { seed: 1, numRuns: 1 });
  const simulation = new Simulation({
    ...scenario,
    ...{ models: ['a', 'b', 'c'], roles: 'plain', debate: false, hasFallback: true, retries: 0 },
    ...{ maxCost: null, deadlineMs: 0, suspension: null, concurrency: null, trouble: null },
    ...{ faultPercent: 25, replySeed: 104 },
  });
  const { provider, disk } = simulation;
  const serve = provider.call.bind(provider);
  const refused = { ...refusal(), parts: [], truncated: false, tokens: null, notices: [] };
  provider.call = async (request, ...rest) => (request.role === 'prover' ? refused : serve(request, ...rest));
  await simulation.process();
  const { legId } = disk.events.find(({ role, model }) => role === 'prover' && model === 'lab/spare');
  const events = disk.events.filter((event) => event.legId === legId).map(({ event }) => event);
  expect(events).toContain('leg-recovering');
  expect(events).not.toContain('leg-fallback');
});
