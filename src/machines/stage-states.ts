// The states that run one stage each. The council chart and the part chart are both made of them.

import { stageInPart } from '../domain/council/parts/part.ts';
import { STAGES, type StageName } from '../domain/council/stage-table.ts';
import { defenceStage } from '../domain/council/stages/defence.ts';
import { judgeStage } from '../domain/council/stages/judge.ts';
import { reviewStage } from '../domain/council/stages/review.ts';
import { revoteStage } from '../domain/council/stages/revote.ts';
import { debatable, provisionalTallyStage } from '../domain/council/stages/tally.ts';
import type { CouncilState } from '../domain/council/state.ts';
import { toAmicusError } from '../domain/errors.ts';
import type { StagePlan } from '../domain/wave/stage.ts';
import type { StageInput } from './stage.ts';
import type { Stoppable } from './wave-parent.ts';

export interface StageRunner extends Stoppable {
  state: CouncilState;
}

type Scope = { context: StageRunner };

export const output = <Output>({ event }: { event: { output: Output } }): Output => event.output;
export const takeState = { type: 'takeState', params: output<CouncilState> } as const;
export const ifHalted = { guard: { type: 'halted', params: output<CouncilState> }, target: 'closing' } as const;
const ifDisputed = {
  guard: { type: 'disputed', params: output<CouncilState> },
  target: 'debate-defense',
} as const;
export const closeOnError = {
  target: 'closing',
  actions: { type: 'takeError', params: ({ event }: { event: { error: unknown } }) => event.error },
} as const;

export const halted = ({ context }: Scope, state: CouncilState): boolean =>
  context.stop === 'abort' || state.error !== null;
export const debating = ({ context }: Scope): boolean => context.state.plan.debate;
export const disputed = (_: Scope, state: CouncilState): boolean => debatable(state.tally).length > 0;

export function withError({ context }: Scope, error: unknown): Pick<StageRunner, 'state'> {
  const { code, message, hint } = toAmicusError(error);
  return { state: { ...context.state, error: { code, message, hint } } };
}

interface StageState<Transition> {
  description: string;
  invoke: {
    id: 'stage';
    src: 'stage';
    input(scope: Scope): StageInput;
    onDone: (Transition & { actions: typeof takeState })[];
    onError: typeof closeOnError;
  };
  on: { stop: { actions: 'stopStage' } };
}

/** A state that runs one stage, then takes the first of `next` whose guard holds. */
export function stage<const Next extends readonly object[]>(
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
        plan: stageInPart(planOf(state), state.plan.part),
      }),
      onDone: next.map((transition: Next[number]) => ({ ...transition, actions: takeState })),
      onError: closeOnError,
    },
    on: { stop: { actions: 'stopStage' } },
  };
}

const ifDebating = { guard: 'debating', target: 'tally-provisional' } as const;

type ReviewStageName = 'stage1' | 'stage2' | 'tally-provisional' | 'debate-defense' | 'debate-revote';
type ReviewStep<After> = typeof ifHalted | typeof ifDisputed | typeof ifDebating | { target: ReviewStageName | After };

/** The states that review, judge and debate one briefing, and then go on to the state `after`. */
export function reviewStates<const After extends string>(
  after: After,
): Record<ReviewStageName, StageState<ReviewStep<After>>> {
  return {
    stage1: stage('stage1', reviewStage, ifHalted, { target: 'stage2' }),
    stage2: stage('stage2', judgeStage, ifHalted, ifDebating, { target: after }),
    'tally-provisional': stage('tally-provisional', provisionalTallyStage, ifHalted, ifDisputed, { target: after }),
    'debate-defense': stage('debate-defense', defenceStage, ifHalted, { target: 'debate-revote' }),
    'debate-revote': stage('debate-revote', revoteStage, ifHalted, { target: after }),
  };
}
