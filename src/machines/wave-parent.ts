// What the charts that launch a council's waves have in common.

import { type ActionFunction, enqueueActions, type MachineContext, sendParent } from 'xstate';
import type { RunStop } from '../domain/leg/plan.ts';
import type { WavePlan } from '../domain/wave/plan.ts';
import type { StopEvent } from './effects.ts';
import type { LandedEvent } from './wave.ts';

export interface Stoppable {
  stop: RunStop | null;
  /** The waves that the run had begun before it was resumed. */
  earlierWaves: readonly string[];
}

export type WaveParentEvent = StopEvent | LandedEvent;

type Action<Context extends MachineContext> = ActionFunction<
  Context,
  WaveParentEvent,
  WaveParentEvent,
  undefined,
  never,
  never,
  never,
  never,
  never
>;

/** After a stop nothing new starts, but a wave from before a resume still does: its results are paid for. */
export function mayStart({ stop, earlierWaves }: Stoppable, { waveId }: Pick<WavePlan, 'waveId'>): boolean {
  return !stop || earlierWaves.includes(waveId);
}

/** An abort outranks the deadline. */
export function strongerStop(held: RunStop | null, cause: RunStop): RunStop {
  return held === 'abort' ? held : cause;
}

export function reportLanded<Context extends MachineContext>(): Action<Context> {
  return sendParent<Context, WaveParentEvent, undefined, WaveParentEvent, WaveParentEvent, never, never>(
    ({ event }) => event,
  );
}

/** For a chart whose one running child has the id `wave`. */
export function passStopToWave<Context extends Pick<Stoppable, 'stop'>>(): Action<Context> {
  return enqueueActions<Context, WaveParentEvent, undefined, WaveParentEvent, never, never, never, never, never>(
    ({ context, event, enqueue }) => {
      if (event.type !== 'stop') return;
      enqueue.assign({ ...context, stop: strongerStop(context.stop, event.cause) });
      enqueue.sendTo('wave', event);
    },
  );
}
