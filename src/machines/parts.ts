import { assign, enqueueActions, setup } from 'xstate';
import { planOfPart } from '../domain/council/parts/part.ts';
import { type PartsProgress, partsToStart } from '../domain/council/parts/schedule.ts';
import { type EndedPart, joinStage } from '../domain/council/stages/join.ts';
import { type CouncilState, initialCouncil } from '../domain/council/state.ts';
import type { RunStop } from '../domain/leg/plan.ts';
import type { StopEvent } from './effects.ts';
import { type PartOutput, partMachine } from './part.ts';
import { stageMachine } from './stage.ts';
import { type StageRunner, takeState } from './stage-states.ts';
import { strongerStop } from './wave-parent.ts';

export type PartsInput = StageRunner & Pick<PartsProgress, 'spentUsd' | 'isPastParts'>;

export interface PartsContext extends PartsInput, PartsProgress {
  ended: EndedPart[];
}

type PartsEvent = StopEvent | { type: 'xstate.done.actor.*'; output: PartOutput };

type PartMachine = typeof partMachine;
/** An interface has a name, which keeps the declared type of this chart short enough for the compiler to write. */
export interface PartChart extends PartMachine {}

const childId = (number: number): string => `part${number}`;

export const partsMachine = setup({
  types: { context: {} as PartsContext, input: {} as PartsInput, output: {} as CouncilState, events: {} as PartsEvent },
  actors: { part: partMachine as PartChart, stage: stageMachine },
  actions: {
    startParts: enqueueActions(({ context, enqueue }) => {
      const { plan, stop, earlierWaves, started, running } = context;
      const parts = partsToStart(context);
      const numbers = parts.map(({ number }) => number);
      enqueue.assign({ started: [...started, ...numbers], running: [...running, ...numbers] });
      for (const part of parts) {
        const input = { state: initialCouncil(planOfPart(plan, part)), stop, earlierWaves };
        enqueue.spawnChild('part', { id: childId(part.number), input });
      }
    }),
    takePart: assign(({ context }, { spentUsd, ...part }: PartOutput) => ({
      spentUsd,
      ended: [...context.ended, part],
      running: context.running.filter((number) => number !== part.state.plan.part),
    })),
    stopParts: enqueueActions(({ context, enqueue }, cause: RunStop) => {
      enqueue.assign({ stop: strongerStop(context.stop, cause) });
      for (const number of context.running) enqueue.sendTo(childId(number), { type: 'stop', cause });
    }),
    takeState: assign((_, state: CouncilState) => ({ state })),
  },
  guards: { quiet: ({ context }) => context.running.length === 0 },
}).createMachine({
  id: 'parts',
  description: 'Runs the parts of a large change side by side, source first, and joins what they found.',
  context: ({ input }) => ({ ...input, plan: input.state.plan, started: [], running: [], ended: [] }),
  output: ({ context }) => context.state,
  initial: 'running',
  states: {
    running: {
      description: 'Up to eight parts run at once. Another starts when one ends, if the ceiling can pay for it.',
      entry: 'startParts',
      always: { guard: 'quiet', target: 'joining' },
      on: {
        'xstate.done.actor.*': { actions: [{ type: 'takePart', params: ({ event }) => event.output }, 'startParts'] },
        stop: { actions: { type: 'stopParts', params: ({ event }) => event.cause } },
      },
    },
    joining: {
      description: 'The findings and votes of all parts are put together, and each file is marked reviewed or not.',
      invoke: {
        id: 'stage',
        src: 'stage',
        input: ({ context: { state, ended, stop, earlierWaves } }) => ({
          runId: state.plan.runId,
          stop,
          earlierWaves,
          plan: joinStage(state, ended, stop),
        }),
        onDone: { target: 'joined', actions: takeState },
      },
    },
    joined: { type: 'final', description: 'The council goes on to one tally and one chair.' },
  },
});
