import { assign, enqueueActions, raise, setup } from 'xstate';
import type { CouncilPlan } from '../domain/council/plan.ts';
import { chairStage } from '../domain/council/stages/chair.ts';
import { proofStage } from '../domain/council/stages/proof.ts';
import { tallyStage } from '../domain/council/stages/tally.ts';
import { verdictStage } from '../domain/council/stages/verdict.ts';
import { type CouncilState, initialCouncil } from '../domain/council/state.ts';
import type { CouncilRun } from '../domain/documents/council/council-run.ts';
import type { RunStop } from '../domain/leg/plan.ts';
import { isFromMemory } from '../domain/memory/recall.ts';
import { delayOrNever, effect, type StopEvent } from './effects.ts';
import { type PartsInput, partsMachine } from './parts.ts';
import { stageMachine } from './stage.ts';
import {
  closeOnError,
  debating,
  disputed,
  halted,
  ifHalted,
  output,
  reviewStates,
  stage,
  takeState,
  withError,
} from './stage-states.ts';
import { strongerStop } from './wave-parent.ts';

export interface CouncilInput extends Partial<Pick<PartsInput, 'spentUsd' | 'isPastParts'>> {
  plan: CouncilPlan;
  /** Zero is no deadline. */
  deadlineMs: number;
  earlierWaves: readonly string[];
}

export interface CouncilContext extends Omit<CouncilInput, 'plan'> {
  state: CouncilState;
  stop: RunStop | null;
  run: CouncilRun | null;
}

type PartsMachine = typeof partsMachine;
/** An interface has a name, which keeps the declared type of this chart short enough for the compiler to write. */
export interface PartsChart extends PartsMachine {}

const council = setup({
  types: {
    context: {} as CouncilContext,
    input: {} as CouncilInput,
    output: {} as CouncilRun,
    events: {} as StopEvent,
  },
  actors: { stage: stageMachine, parts: partsMachine as PartsChart, closeRun: effect<CouncilContext, CouncilRun>() },
  actions: {
    takeState: assign((_, state: CouncilState) => ({ state })),
    takeRun: assign((_, run: CouncilRun) => ({ run })),
    takeError: assign((scope, error: unknown) => withError(scope, error)),
    stopAtDeadline: raise({ type: 'stop', cause: 'deadline' }),
    stopStage: enqueueActions(({ context, event, enqueue }) => {
      enqueue.assign({ stop: strongerStop(context.stop, event.cause) });
      enqueue.sendTo('stage', event);
    }),
  },
  guards: {
    halted: (scope, state: CouncilState) => halted(scope, state),
    debating: (scope) => debating(scope),
    disputed: (scope, state: CouncilState) => disputed(scope, state),
    inParts: ({ context }) => context.state.plan.parts !== undefined,
    fromMemory: ({ context }) => isFromMemory(context.state.plan),
    needsChair: ({ context }) => !isFromMemory(context.state.plan),
    proving: ({ context }) => context.state.plan.proof !== undefined,
    complete: (_, run: CouncilRun) => run.status === 'complete',
    partial: (_, run: CouncilRun) => run.status === 'partial',
    aborted: (_, run: CouncilRun) => run.status === 'aborted',
  },
  delays: { deadline: ({ context }) => delayOrNever(context.deadlineMs) },
});

const ifProving = { guard: 'proving', target: 'proof' } as const;
const takeRun = { type: 'takeRun', params: output<CouncilRun> } as const;

export const councilMachine = council.createMachine({
  id: 'council',
  description:
    'Runs a council, stage by stage. An abort ends it after the stage in hand. At the deadline it goes on, but calls no more models.',
  context: ({ input: { plan, ...rest } }) => ({ ...rest, state: initialCouncil(plan), stop: null, run: null }),
  output: ({ context }) => context.run as CouncilRun,
  initial: 'starting',
  after: { deadline: { actions: 'stopAtDeadline' } },
  states: {
    starting: {
      description:
        'A change that is too large for one prompt goes in parts. One that has been reviewed as it is needs no call.',
      always: [{ guard: 'fromMemory', target: 'tally' }, { guard: 'inParts', target: 'parts' }, { target: 'stage1' }],
    },
    parts: {
      description: 'Each part is reviewed and judged by itself, and the results are joined.',
      invoke: {
        id: 'stage',
        src: 'parts',
        input: ({ context: { state, stop, earlierWaves, spentUsd = 0, isPastParts = false } }) => ({
          state,
          stop,
          earlierWaves,
          spentUsd,
          isPastParts,
        }),
        onDone: [
          { ...ifHalted, actions: takeState },
          { target: 'tally', actions: takeState },
        ],
        onError: closeOnError,
      },
      on: { stop: { actions: 'stopStage' } },
    },
    ...reviewStates('tally'),
    tally: stage('tally', tallyStage, ifHalted, { guard: 'needsChair', target: 'chair' }, ifProving, {
      target: 'verdict',
    }),
    chair: stage('chair', chairStage, ifHalted, ifProving, { target: 'verdict' }),
    proof: stage('proof', proofStage, ifHalted, { target: 'verdict' }),
    verdict: stage('verdict', verdictStage, { target: 'closing' }),
    closing: {
      description: 'The ledgers are flushed, and run.json gets its final status.',
      invoke: {
        src: 'closeRun',
        input: ({ context }) => context,
        onDone: [
          { guard: { type: 'complete', params: output<CouncilRun> }, target: 'complete', actions: takeRun },
          { guard: { type: 'partial', params: output<CouncilRun> }, target: 'partial', actions: takeRun },
          { guard: { type: 'aborted', params: output<CouncilRun> }, target: 'aborted', actions: takeRun },
          { target: 'error', actions: takeRun },
        ],
      },
    },
    complete: { type: 'final', description: 'Nothing was lost.' },
    partial: { type: 'final', description: 'There is a verdict, and notes say what it lacks.' },
    aborted: { type: 'final', description: 'The user stopped the run. It can be resumed.' },
    error: { type: 'final', description: 'The run could not reach a verdict.' },
  },
});
