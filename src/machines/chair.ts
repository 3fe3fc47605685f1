import { assign, setup } from 'xstate';
import { isAnswer } from '../domain/council/waves.ts';
import { wasInterrupted } from '../domain/leg/result.ts';
import type { WavePlan, WaveResult } from '../domain/wave/plan.ts';
import type { ChairPlan } from '../domain/wave/stage.ts';
import { waveMachine } from './wave.ts';
import { mayStart, passStopToWave, reportLanded, type Stoppable, type WaveParentEvent } from './wave-parent.ts';

export interface ChairInput extends Stoppable {
  plan: ChairPlan;
}

export interface ChairContext extends ChairInput {
  /** The wave of the step in hand. */
  current: WavePlan;
  steps: WaveResult[];
}

const canRun = (context: ChairContext, wave: WavePlan | undefined): boolean => !!wave && mayStart(context, wave);
const replyOf = ({ steps }: ChairContext): string => steps.at(-1)?.legs[0]?.text ?? '';

const chair = setup({
  types: {
    context: {} as ChairContext,
    input: {} as ChairInput,
    output: {} as WaveResult[],
    events: {} as WaveParentEvent,
  },
  actors: { wave: waveMachine },
  actions: {
    takeStep: assign(({ context }, step: WaveResult) => ({ steps: [...context.steps, step] })),
    planSecondTry: assign(({ context: { plan, current } }, step: WaveResult) => ({
      current: plan.secondTry(step) ?? current,
    })),
    planDeputy: assign(({ context: { plan, current } }) => ({ current: plan.deputy() ?? current })),
    planVerdictLine: assign(({ context }) => ({
      current: context.plan.verdictLine(context.current, replyOf(context)),
    })),
    reportLanded: reportLanded(),
    passStopToWave: passStopToWave(),
  },
  guards: {
    answered: (_, { legs }: WaveResult) => isAnswer(legs[0]),
    interrupted: (_, { legs }: WaveResult) => legs.some(wasInterrupted),
    mayTryAgain: ({ context }, step: WaveResult) => canRun(context, context.plan.secondTry(step)),
    hasDeputy: ({ context }) => canRun(context, context.plan.deputy()),
    hasVerdict: ({ context }) => context.plan.hasVerdict(replyOf(context)),
    mayAskForVerdict: ({ context }) => canRun(context, context.plan.verdictLine(context.current, replyOf(context))),
    gaveVerdict: ({ context }, { legs }: WaveResult) => context.plan.hasVerdict(legs[0]?.text ?? ''),
  },
});

const step = ({ event }: { event: { output: WaveResult } }): WaveResult => event.output;
const takeStep = { type: 'takeStep', params: step } as const;
const wave = {
  id: 'wave',
  src: 'wave',
  input: ({ context: { current, stop } }: { context: ChairContext }) => ({ plan: current, stop, nested: true }),
} as const;
const ifAnswered = { guard: { type: 'answered', params: step }, target: 'reading', actions: takeStep } as const;
const ifInterrupted = { guard: { type: 'interrupted', params: step }, target: 'stopped', actions: takeStep } as const;
const ifDeputy = { guard: 'hasDeputy', target: 'asking-deputy', actions: takeStep } as const;
const elseFailed = { target: 'failed', actions: takeStep } as const;

export const chairMachine = chair.createMachine({
  id: 'chair',
  description: 'Gets a synthesis and a verdict: from the chair, from the chair again, then from the best-ranked seat.',
  context: ({ input }) => ({ ...input, current: input.plan.firstTry, steps: [] }),
  output: ({ context }) => context.steps,
  initial: 'asking',
  on: { landed: { actions: 'reportLanded' }, stop: { actions: 'passStopToWave' } },
  states: {
    asking: {
      description: 'The chair reads the material, the reviews and the tally.',
      invoke: {
        ...wave,
        onDone: [
          ifAnswered,
          ifInterrupted,
          {
            guard: { type: 'mayTryAgain', params: step },
            target: 'asking-again',
            actions: [takeStep, { type: 'planSecondTry', params: step }],
          },
          ifDeputy,
          elseFailed,
        ],
      },
    },
    'asking-again': {
      description: 'The chair failed, and gets a second try. A prompt that was too long is shortened first.',
      invoke: { ...wave, onDone: [ifAnswered, ifInterrupted, ifDeputy, elseFailed] },
    },
    'asking-deputy': {
      description: 'The best-ranked seat of another model stands in for the chair.',
      entry: 'planDeputy',
      invoke: { ...wave, onDone: [ifAnswered, ifInterrupted, elseFailed] },
    },
    reading: {
      description: 'The synthesis is checked for its verdict line.',
      always: [
        { guard: 'hasVerdict', target: 'decided' },
        { guard: 'mayAskForVerdict', target: 'asking-for-verdict' },
        { target: 'undecided' },
      ],
    },
    'asking-for-verdict': {
      description: 'The model that wrote the synthesis is asked for the missing line alone.',
      entry: 'planVerdictLine',
      invoke: {
        ...wave,
        onDone: [
          { guard: { type: 'gaveVerdict', params: step }, target: 'decided', actions: takeStep },
          { target: 'undecided', actions: takeStep },
        ],
      },
    },
    decided: { type: 'final', description: 'There is a synthesis and a verdict.' },
    undecided: { type: 'final', description: 'There is a synthesis, but no verdict.' },
    stopped: { type: 'final', description: 'An abort, the deadline or the cost ceiling stopped the call.' },
    failed: { type: 'final', description: 'No model gave a synthesis. The tally and the gate stand without one.' },
  },
});
