import { assign, enqueueActions, setup } from 'xstate';
import { messageOf } from '../domain/errors.ts';
import type { RunStop } from '../domain/leg/plan.ts';
import type { LegResult } from '../domain/leg/result.ts';
import { waveStatus } from '../domain/wave/document.ts';
import type { WavePlan, WaveResult } from '../domain/wave/plan.ts';
import { effect, type StopEvent } from './effects.ts';
import { legMachine } from './leg.ts';

/** A wave of more legs than this lets the event loop turn between batches. */
const LAUNCH_BATCH = 32;

export interface WaveInput {
  plan: WavePlan;
  /** Whether there is a parent to tell of each leg as it lands. */
  nested: boolean;
  /** Set when the run had been stopped before the wave began. */
  stop: RunStop | null;
}

export interface WaveContext extends WaveInput {
  /** How many legs have been started, from the first on. */
  launched: number;
  landed: LegResult[];
  deadReason: string | null;
}

export type LandedEvent = { type: 'landed'; result: LegResult };

type WaveEvent = StopEvent | { type: 'launch' } | { type: 'xstate.done.actor.*'; output: LegResult };

function waveResult({ plan, landed, deadReason }: WaveContext): WaveResult {
  const byId = new Map(landed.map((result) => [result.legId, result]));
  return { waveId: plan.waveId, legs: plan.legs.flatMap(({ legId }) => byId.get(legId) ?? []), deadReason };
}

const statusOf = ({ landed }: WaveContext): string => waveStatus(landed.map((result) => result.status));

export const waveMachine = setup({
  types: { context: {} as WaveContext, input: {} as WaveInput, output: {} as WaveResult, events: {} as WaveEvent },
  actors: {
    leg: legMachine,
    openWave: effect<WavePlan>(),
    recordWave: effect<{ plan: WavePlan; result: WaveResult }>(),
  },
  actions: {
    markStopped: assign({ stop: ({ context, event }) => context.stop ?? (event.type === 'stop' ? event.cause : null) }),
    launchLegs: enqueueActions(({ context: { plan, launched, stop }, enqueue }) => {
      const batch = plan.legs.slice(launched, launched + LAUNCH_BATCH);
      enqueue.assign({ launched: launched + batch.length });
      for (const leg of batch) enqueue.spawnChild('leg', { id: leg.legId, input: leg });
      if (stop) for (const { legId } of batch) enqueue.sendTo(legId, { type: 'stop', cause: stop });
      if (launched + batch.length < plan.legs.length) enqueue.raise({ type: 'launch' }, { delay: 0 });
    }),
    stopLegs: enqueueActions(({ context: { plan, launched, landed, stop }, enqueue }) => {
      if (!stop) return;
      const done = new Set(landed.map((result) => result.legId));
      const running = plan.legs.slice(0, launched).filter(({ legId }) => !done.has(legId));
      for (const { legId } of running) enqueue.sendTo(legId, { type: 'stop', cause: stop });
    }),
    markDead: assign((_, error: unknown) => ({ deadReason: messageOf(error) })),
    takeResult: enqueueActions(({ context, enqueue }, result: LegResult) => {
      enqueue.assign({ landed: [...context.landed, result] });
      // Left to the wave's end, a thousand finished legs would be cleared away in one long stall.
      enqueue.stopChild(result.legId);
      if (context.nested) enqueue.sendParent({ type: 'landed', result } satisfies LandedEvent);
    }),
  },
  guards: {
    allLanded: ({ context }) => context.landed.length === context.plan.legs.length,
    allComplete: ({ context }) => statusOf(context) === 'complete',
    someComplete: ({ context }) => statusOf(context) === 'partial',
    aborted: ({ context }) => statusOf(context) === 'aborted',
  },
}).createMachine({
  id: 'wave',
  description: 'Legs that are launched together.',
  context: ({ input }) => ({ ...input, launched: 0, landed: [], deadReason: null }),
  output: ({ context }) => waveResult(context),
  initial: 'opening',
  states: {
    opening: {
      description: "Makes the wave's directory.",
      invoke: {
        src: 'openWave',
        input: ({ context }) => context.plan,
        onDone: 'running',
        onError: {
          target: 'dead',
          actions: { type: 'markDead', params: ({ event }: { event: { error: unknown } }) => event.error },
        },
      },
      on: { stop: { actions: 'markStopped' } },
    },
    running: {
      description: 'Starts the legs in batches, and waits until each has ended.',
      entry: 'launchLegs',
      always: { guard: 'allLanded', target: 'recording' },
      on: {
        'xstate.done.actor.*': { actions: { type: 'takeResult', params: ({ event }) => event.output } },
        launch: { actions: 'launchLegs' },
        stop: { actions: ['markStopped', 'stopLegs'] },
      },
    },
    recording: {
      description: "Writes the wave's result.",
      invoke: {
        src: 'recordWave',
        input: ({ context }) => ({ plan: context.plan, result: waveResult(context) }),
        onDone: [
          { guard: 'allComplete', target: 'complete' },
          { guard: 'someComplete', target: 'partial' },
          { guard: 'aborted', target: 'aborted' },
          { target: 'error' },
        ],
      },
    },
    complete: { description: 'Every leg answered.', type: 'final' },
    partial: { description: 'Some legs answered.', type: 'final' },
    aborted: { description: 'It was aborted before any leg answered.', type: 'final' },
    error: { description: 'No leg answered.', type: 'final' },
    dead: { description: 'It could not be opened, so no leg started.', type: 'final' },
  },
});
