import { assign, setup } from 'xstate';
import { wasInterrupted } from '../domain/leg/result.ts';
import type { WaveResult } from '../domain/wave/plan.ts';
import { type WaveInput, waveMachine } from './wave.ts';
import { passStopToWave, reportLanded, type WaveParentEvent } from './wave-parent.ts';

export interface RetryUnitContext extends Omit<WaveInput, 'nested'> {
  result: WaveResult | null;
}

const healed = ({ result }: RetryUnitContext): number =>
  result?.legs.filter((leg) => leg.status === 'complete').length ?? 0;

export const retryUnitMachine = setup({
  types: {
    context: {} as RetryUnitContext,
    input: {} as Omit<WaveInput, 'nested'>,
    output: {} as WaveResult,
    events: {} as WaveParentEvent,
  },
  actors: { wave: waveMachine },
  actions: {
    takeWave: assign((_, result: WaveResult) => ({ result })),
    reportLanded: reportLanded(),
    passStopToWave: passStopToWave(),
  },
  guards: {
    allHealed: ({ context }) => healed(context) === context.plan.legs.length,
    someHealed: ({ context }) => healed(context) > 0,
    neverTried: ({ context: { result } }) => result?.deadReason === null && result.legs.every(wasInterrupted),
  },
}).createMachine({
  id: 'retry-unit',
  description: 'Gives a group of lost reviewers or judges their one further try.',
  context: ({ input }) => ({ ...input, result: null }),
  output: ({ context }) => context.result as WaveResult,
  initial: 'retrying',
  states: {
    retrying: {
      description: 'The lost seats are called again, as one wave.',
      invoke: {
        id: 'wave',
        src: 'wave',
        input: ({ context: { plan, stop } }) => ({ plan, stop, nested: true }),
        onDone: { target: 'assessing', actions: { type: 'takeWave', params: ({ event }) => event.output } },
      },
      on: { landed: { actions: 'reportLanded' }, stop: { actions: 'passStopToWave' } },
    },
    assessing: {
      description: 'The seats that answered this time are counted.',
      always: [
        { guard: 'allHealed', target: 'recovered' },
        { guard: 'someHealed', target: 'partial' },
        { guard: 'neverTried', target: 'skipped' },
        { target: 'dead' },
      ],
    },
    recovered: { type: 'final', description: 'Every lost seat answered.' },
    partial: { type: 'final', description: 'Some of the lost seats answered.' },
    skipped: { type: 'final', description: 'An abort, the deadline or the cost ceiling stopped every call.' },
    dead: { type: 'final', description: 'No lost seat answered.' },
  },
});
