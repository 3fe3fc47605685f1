import { assign, enqueueActions, setup } from 'xstate';
import { whyUnreviewed } from '../domain/council/parts/part.ts';
import type { EndedPart } from '../domain/council/stages/join.ts';
import type { CouncilState } from '../domain/council/state.ts';
import { effect, type StopEvent } from './effects.ts';
import { stageMachine } from './stage.ts';
import { debating, disputed, halted, output, reviewStates, type StageRunner, withError } from './stage-states.ts';
import { strongerStop } from './wave-parent.ts';

export interface PartOutput extends EndedPart {
  /** What the whole run had spent when this part ended. */
  spentUsd: number;
}

export type PartContext = StageRunner & PartOutput;

const takeSpending = { type: 'takeSpending', params: output<number> } as const;

export const partMachine = setup({
  types: { context: {} as PartContext, input: {} as StageRunner, output: {} as PartOutput, events: {} as StopEvent },
  actors: { stage: stageMachine, closePart: effect<EndedPart, number>() },
  actions: {
    takeState: assign((_, state: CouncilState) => ({ state })),
    takeError: assign((scope, error: unknown) => withError(scope, error)),
    takeSpending: assign((_, spentUsd: number) => ({ spentUsd })),
    checkEvidence: assign({ reason: ({ context }) => whyUnreviewed(context.state, context.stop) }),
    stopStage: enqueueActions(({ context, event, enqueue }) => {
      enqueue.assign({ stop: strongerStop(context.stop, event.cause) });
      enqueue.sendTo('stage', event);
    }),
  },
  guards: { halted, debating, disputed, lacksEvidence: ({ context }) => context.reason !== undefined },
}).createMachine({
  id: 'part',
  description: 'Has one part of a large change reviewed, judged and debated. It waits for no other part.',
  context: ({ input }) => ({ ...input, reason: undefined, spentUsd: 0 }),
  output: ({ context: { state, reason, spentUsd } }) => ({ state, reason, spentUsd }),
  initial: 'stage1',
  states: {
    ...reviewStates('closing'),
    closing: {
      description: 'run.json is told how the part ended.',
      entry: 'checkEvidence',
      invoke: {
        src: 'closePart',
        input: ({ context }) => context,
        onDone: [
          { guard: 'lacksEvidence', target: 'unreviewed', actions: takeSpending },
          { target: 'reviewed', actions: takeSpending },
        ],
      },
    },
    reviewed: { type: 'final', description: 'At least two seats read it, and two judged their findings.' },
    unreviewed: {
      type: 'final',
      description: 'Too few read it or judged it. Its findings count, but the gate cannot pass.',
    },
  },
});
