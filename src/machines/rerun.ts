import { assign, setup } from 'xstate';
import { effect } from './effects.ts';

const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 30_000;
/** About 45 minutes. */
const MAX_WAITS = 95;

/** `replaced` means that a newer run of the workflow has begun, which sees the denial by itself. */
export type WorkflowRunState = 'running' | 'passed' | 'failed' | 'replaced';

type RerunEnd = 'restarted' | 'needless' | 'timeout';

export interface RerunContext {
  waits: number;
  end?: RerunEnd;
}

/** An effect that fails stops the chart with its error, since each request has had its own retries. */
export const rerunMachine = setup({
  types: { context: {} as RerunContext, output: {} as RerunEnd },
  actors: {
    readRun: effect<{ hasWaited: boolean }, WorkflowRunState>(),
    /** Resolves to false if another denial has just started it. */
    restart: effect<void, boolean>(),
  },
  actions: {
    countWait: assign({ waits: ({ context }) => context.waits + 1 }),
    end: assign((_, end: RerunEnd) => ({ end })),
  },
  guards: {
    failed: (_, state: WorkflowRunState) => state === 'failed',
    running: (_, state: WorkflowRunState) => state === 'running',
    started: (_, isStarted: boolean) => isStarted,
    outOfWaits: ({ context }) => context.waits >= MAX_WAITS,
  },
  delays: { pollDelay: ({ context }) => Math.min(FIRST_WAIT_MS * 2 ** context.waits, LONGEST_WAIT_MS) },
}).createMachine({
  id: 'rerun',
  description: "Runs a pull request's failed review again, so that it counts a denial.",
  context: { waits: 0 },
  output: ({ context }) => context.end as RerunEnd,
  initial: 'reading',
  states: {
    reading: {
      description: "Asks GitHub how the review's workflow run stands.",
      invoke: {
        src: 'readRun',
        input: ({ context }) => ({ hasWaited: context.waits > 0 }),
        onDone: [
          { guard: { type: 'failed', params: ({ event }) => event.output }, target: 'restarting' },
          { guard: { type: 'running', params: ({ event }) => event.output }, target: 'waiting' },
          { target: 'needless' },
        ],
      },
    },
    restarting: {
      description: 'Asks GitHub to run its failed jobs again.',
      invoke: {
        src: 'restart',
        onDone: [
          { guard: { type: 'started', params: ({ event }) => event.output }, target: 'restarted' },
          { target: 'waiting' },
        ],
      },
    },
    waiting: {
      description: 'The run is under way, and may have read the comments before the denial was there.',
      always: { guard: 'outOfWaits', target: 'timeout' },
      after: { pollDelay: { target: 'reading', actions: 'countWait' } },
    },
    restarted: { type: 'final', description: 'The review runs again.', entry: { type: 'end', params: 'restarted' } },
    needless: {
      type: 'final',
      description: 'The run has passed, or a newer one has replaced it.',
      entry: { type: 'end', params: 'needless' },
    },
    timeout: {
      type: 'final',
      description: 'The run has not ended in about 45 minutes.',
      entry: { type: 'end', params: 'timeout' },
    },
  },
});
