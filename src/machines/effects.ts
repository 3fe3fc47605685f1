// The charts name their effects and carry none out: the runtime provides each one.

import { fromPromise, type PromiseActorLogic } from 'xstate';
import type { RunStop } from '../domain/leg/plan.ts';
import { LONGEST_TIMER_MS } from '../domain/units.ts';

export type StopEvent = { type: 'stop'; cause: RunStop };

export function notProvided(): never {
  throw new Error('A chart ran an effect that was not provided.');
}

export function effect<Input, Output = void>(): PromiseActorLogic<Output, Input> {
  return fromPromise<Output, Input>(notProvided);
}

/** A limit that is off becomes the longest delay there is. */
export function delayOrNever(delayMs: number): number {
  return delayMs > 0 ? Math.min(delayMs, LONGEST_TIMER_MS) : LONGEST_TIMER_MS;
}
