import { expect, test } from 'vitest';
import { createActor, createMachine, fromPromise, SimulatedClock, toPromise, waitFor } from 'xstate';
import { waveMachine } from '../../src/machines/wave.ts';
import { legPlan } from '../support/plans.ts';

const legIds = Array.from({ length: 70 }, (_, index) => `w-${index + 1}`);

/** A wave of legs that run until they are stopped, just after its first batch has started. */
async function largeWave() {
  const leg = createMachine({
    context: ({ input }) => input as { legId: string },
    output: ({ context }) => ({ legId: context.legId, status: 'aborted' }),
    initial: 'running',
    states: { running: { on: { stop: 'stopped' } }, stopped: { type: 'final' } },
  });
  const nothing = fromPromise(async () => {});
  const machine = waveMachine.provide({ actors: { leg, openWave: nothing, recordWave: nothing } as any });
  const plan = { waveId: 'w', legs: legIds.map((legId) => legPlan({ legId })), replay: { phase: 0 } };
  const clock = new SimulatedClock();
  const wave = createActor(machine, { input: { plan, nested: false, stop: null }, clock }).start();
  await waitFor(wave, (snapshot) => snapshot.matches('running'));
  return { wave, clock, running: () => Object.keys(wave.getSnapshot().children) };
}

test('a large wave starts some of its legs at once, and the rest as the event loop turns', async () => {
  const { clock, running } = await largeWave();
  expect(running()).toEqual(legIds.slice(0, 32));
  for (const _ of [1, 2]) clock.increment(0);
  expect(running()).toEqual(legIds);
});

test('a wave that is stopped between two batches still accounts for every leg', async () => {
  const { wave, clock } = await largeWave();
  wave.send({ type: 'stop', cause: 'abort' });
  for (const _ of [1, 2]) clock.increment(0);
  expect((await toPromise(wave)).legs).toEqual(legIds.map((legId) => ({ legId, status: 'aborted' })));
});

test('a wave keeps the first cause for which it was stopped', async () => {
  const { wave } = await largeWave();
  for (const cause of ['abort', 'deadline'] as const) wave.send({ type: 'stop', cause });
  expect(wave.getSnapshot().context.stop).toBe('abort');
});
