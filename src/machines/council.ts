import { assign, enqueueActions, raise, setup } from 'xstate';
import type { CouncilPlan } from '../domain/council/plan.ts';
import { STAGES, type StageName } from '../domain/council/stage-table.ts';
import { chairStage } from '../domain/council/stages/chair.ts';
import { defenceStage } from '../domain/council/stages/defence.ts';
import { judgeStage } from '../domain/council/stages/judge.ts';
import { reviewStage } from '../domain/council/stages/review.ts';
import { revoteStage } from '../domain/council/stages/revote.ts';
import { debatable, provisionalTallyStage, tallyStage } from '../domain/council/stages/tally.ts';
import { verdictStage } from '../domain/council/stages/verdict.ts';
import { type CouncilState, initialCouncil } from '../domain/council/state.ts';
import type { CouncilRun } from '../domain/documents/council/council-run.ts';
import { toAmicusError } from '../domain/errors.ts';
import type { RunStop } from '../domain/leg/plan.ts';
import type { StagePlan } from '../domain/wave/stage.ts';
import { delayOrNever, effect, type StopEvent } from './effects.ts';
import { type StageInput, stageMachine } from './stage.ts';
import { strongerStop } from './wave-parent.ts';

export interface CouncilInput {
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

const council = setup({
  types: {
    context: {} as CouncilContext,
    input: {} as CouncilInput,
    output: {} as CouncilRun,
    events: {} as StopEvent,
  },
  actors: { stage: stageMachine, closeRun: effect<CouncilContext, CouncilRun>() },
  actions: {
    takeState: assign((_, state: CouncilState) => ({ state })),
    takeRun: assign((_, run: CouncilRun) => ({ run })),
    takeError: assign(({ context }, error: unknown) => {
      const { code, message, hint } = toAmicusError(error);
      return { state: { ...context.state, error: { code, message, hint } } };
    }),
    stopAtDeadline: raise({ type: 'stop', cause: 'deadline' }),
    stopStage: enqueueActions(({ context, event, enqueue }) => {
      enqueue.assign({ stop: strongerStop(context.stop, event.cause) });
      enqueue.sendTo('stage', event);
    }),
  },
  guards: {
    halted: ({ context }, state: CouncilState) => context.stop === 'abort' || state.error !== null,
    debating: ({ context }) => context.state.plan.debate,
    disputed: (_, state: CouncilState) => debatable(state.tally).length > 0,
    complete: (_, run: CouncilRun) => run.status === 'complete',
    partial: (_, run: CouncilRun) => run.status === 'partial',
    aborted: (_, run: CouncilRun) => run.status === 'aborted',
  },
  delays: { deadline: ({ context }) => delayOrNever(context.deadlineMs) },
});

const output = <Output>({ event }: { event: { output: Output } }): Output => event.output;
const takeState = { type: 'takeState', params: output<CouncilState> } as const;
const takeRun = { type: 'takeRun', params: output<CouncilRun> } as const;
const ifHalted = { guard: { type: 'halted', params: output<CouncilState> }, target: 'closing' } as const;
const closeOnError = {
  target: 'closing',
  actions: { type: 'takeError', params: ({ event }: { event: { error: unknown } }) => event.error },
} as const;

interface StageState<Transition> {
  description: string;
  invoke: {
    id: 'stage';
    src: 'stage';
    input(scope: { context: CouncilContext }): StageInput;
    onDone: (Transition & { actions: typeof takeState })[];
    onError: typeof closeOnError;
  };
  on: { stop: { actions: 'stopStage' } };
}

/** A state that runs one stage, then takes the first of `next` whose guard holds. */
function stage<const Next extends readonly object[]>(
  name: StageName,
  planOf: (state: CouncilState) => StagePlan<CouncilState>,
  ...next: Next
): StageState<Next[number]> {
  return {
    description: STAGES[name].description,
    invoke: {
      id: 'stage',
      src: 'stage',
      input: ({ context: { state, stop, earlierWaves } }) => ({
        runId: state.plan.runId,
        stop,
        earlierWaves,
        plan: planOf(state),
      }),
      onDone: next.map((transition: Next[number]) => ({ ...transition, actions: takeState })),
      onError: closeOnError,
    },
    on: { stop: { actions: 'stopStage' } },
  };
}

export const councilMachine = council.createMachine({
  id: 'council',
  description:
    'Runs a council, stage by stage. An abort ends it after the stage in hand. At the deadline it goes on, but calls no more models.',
  context: ({ input: { plan, ...rest } }) => ({ ...rest, state: initialCouncil(plan), stop: null, run: null }),
  output: ({ context }) => context.run as CouncilRun,
  initial: 'stage1',
  after: { deadline: { actions: 'stopAtDeadline' } },
  states: {
    stage1: stage('stage1', reviewStage, ifHalted, { target: 'stage2' }),
    stage2: stage(
      'stage2',
      judgeStage,
      ifHalted,
      { guard: 'debating', target: 'tally-provisional' },
      { target: 'tally' },
    ),
    'tally-provisional': stage(
      'tally-provisional',
      provisionalTallyStage,
      ifHalted,
      { guard: { type: 'disputed', params: output<CouncilState> }, target: 'debate-defense' },
      { target: 'tally' },
    ),
    'debate-defense': stage('debate-defense', defenceStage, ifHalted, { target: 'debate-revote' }),
    'debate-revote': stage('debate-revote', revoteStage, ifHalted, { target: 'tally' }),
    tally: stage('tally', tallyStage, ifHalted, { target: 'chair' }),
    chair: stage('chair', chairStage, ifHalted, { target: 'verdict' }),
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
