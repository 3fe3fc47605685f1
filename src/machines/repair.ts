import { assign, setup } from 'xstate';
import { afterAttempt, hasAttemptsLeft, isGoodEnough, nextAttempt, type Repair } from '../domain/council/repair.ts';
import { wasInterrupted } from '../domain/leg/result.ts';
import type { WaveResult } from '../domain/wave/plan.ts';
import { waveMachine } from './wave.ts';
import { mayStart, passStopToWave, reportLanded, type Stoppable, type WaveParentEvent } from './wave-parent.ts';

export interface RepairContext extends Stoppable {
  repair: Repair;
}

export const repairMachine = setup({
  types: {
    context: {} as RepairContext,
    input: {} as RepairContext,
    output: {} as Repair,
    events: {} as WaveParentEvent,
  },
  actors: { wave: waveMachine },
  actions: {
    readAttempt: assign(({ context }, wave: WaveResult) => ({ repair: afterAttempt(context.repair, wave) })),
    reportLanded: reportLanded(),
    passStopToWave: passStopToWave(),
  },
  guards: {
    goodEnough: ({ context }) => isGoodEnough(context.repair),
    interrupted: ({ context }) => context.repair.repairs.some(wasInterrupted),
    noAttemptsLeft: ({ context }) => !hasAttemptsLeft(context.repair),
    mayAskAgain: ({ context }) => mayStart(context, nextAttempt(context.repair)),
  },
}).createMachine({
  id: 'repair',
  description: 'Asks a model to correct a reply that could not be read, or that left something out.',
  context: ({ input }) => input,
  output: ({ context }) => context.repair,
  initial: 'asking',
  states: {
    asking: {
      description: 'The model is told what is wrong with its reply, and answers again.',
      invoke: {
        id: 'wave',
        src: 'wave',
        input: ({ context: { repair, stop } }) => ({ plan: nextAttempt(repair), stop, nested: true }),
        onDone: { target: 'checking', actions: { type: 'readAttempt', params: ({ event }) => event.output } },
      },
      on: { landed: { actions: 'reportLanded' }, stop: { actions: 'passStopToWave' } },
    },
    checking: {
      description: "The stage's rules combine the new answer with what was already read, and say whether that will do.",
      always: [
        { guard: 'goodEnough', target: 'repaired' },
        { guard: 'interrupted', target: 'stopped' },
        { guard: 'noAttemptsLeft', target: 'unrepaired' },
        { guard: 'mayAskAgain', target: 'asking' },
        { target: 'stopped' },
      ],
    },
    repaired: { type: 'final', description: 'The reply is now good enough.' },
    unrepaired: { type: 'final', description: 'Every attempt is used. The stage goes on with what could be read.' },
    stopped: { type: 'final', description: 'An abort, the deadline or the cost ceiling ended the repair.' },
  },
});
