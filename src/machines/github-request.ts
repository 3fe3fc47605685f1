import { assign, setup } from 'xstate';
import { MINUTE_MS } from '../domain/units.ts';
import { effect, notProvided } from './effects.ts';

const RETRY_DELAYS_MS = [500, 2000];
const MAX_LIMIT_WAITS = 3;
const MAX_LIMIT_WAIT_MS = 5 * MINUTE_MS;

export interface RequestFailure {
  /** 0 when no answer came. */
  status: number;
  /** Set for a rate limit: how long GitHub asks us to wait. */
  waitMs: number | undefined;
}

export interface RequestInput {
  /** False for a POST, since one whose answer was lost may have made its comment. */
  isRepeatable: boolean;
}

export interface RequestContext extends RequestInput {
  retries: number;
  limitWaits: number;
  answer?: Uint8Array;
  /** Of the latest try. */
  failure?: RequestFailure;
}

function limitWaitMs({ failure, limitWaits }: RequestContext): number {
  return Math.min((failure?.waitMs ?? 0) * 2 ** limitWaits, MAX_LIMIT_WAIT_MS);
}

export const githubRequestMachine = setup({
  types: { context: {} as RequestContext, input: {} as RequestInput, output: {} as RequestContext },
  actors: { send: effect<void, Uint8Array>() },
  actions: {
    announceWait: (_, _waitMs: number): void => notProvided(),
    takeAnswer: assign((_, answer: Uint8Array) => ({ answer })),
    takeFailure: assign((_, failure: RequestFailure) => ({ failure })),
    countRetry: assign({ retries: ({ context }) => context.retries + 1 }),
    countLimitWait: assign({ limitWaits: ({ context }) => context.limitWaits + 1 }),
  },
  guards: {
    mayWaitOutLimit: ({ context: { failure, limitWaits } }) =>
      (failure?.waitMs ?? Infinity) <= MAX_LIMIT_WAIT_MS && limitWaits < MAX_LIMIT_WAITS,
    mayRetry: ({ context: { failure, isRepeatable, retries } }) =>
      isRepeatable && retries < RETRY_DELAYS_MS.length && (!failure?.status || failure.status >= 500),
  },
  delays: {
    rateLimit: ({ context }) => limitWaitMs(context),
    backoff: ({ context }) => RETRY_DELAYS_MS[context.retries] ?? 0,
  },
}).createMachine({
  id: 'github-request',
  description: 'Sends one request to GitHub, and sends it again after a rate limit or a passing fault.',
  context: ({ input }) => ({ ...input, retries: 0, limitWaits: 0 }),
  output: ({ context }) => context,
  initial: 'sending',
  states: {
    sending: {
      description: 'The request is open.',
      invoke: {
        src: 'send',
        onDone: { target: 'answered', actions: { type: 'takeAnswer', params: ({ event }) => event.output } },
        onError: {
          target: 'recovering',
          actions: { type: 'takeFailure', params: ({ event }) => event.error as RequestFailure },
        },
      },
    },
    recovering: {
      description: 'It failed. A POST is repeated only after a rate limit, since it may have taken effect.',
      always: [
        { guard: 'mayWaitOutLimit', target: 'rate-limited' },
        { guard: 'mayRetry', target: 'backoff' },
        { target: 'failed' },
      ],
    },
    'rate-limited': {
      description: 'Waits as long as GitHub asks, and twice as long each further time.',
      entry: { type: 'announceWait', params: ({ context }) => limitWaitMs(context) },
      after: { rateLimit: { target: 'sending', actions: 'countLimitWait' } },
    },
    backoff: {
      description: 'Waits a moment after a server error or a lost answer.',
      after: { backoff: { target: 'sending', actions: 'countRetry' } },
    },
    answered: { type: 'final', description: 'GitHub has answered.' },
    failed: { type: 'final', description: 'GitHub refused it, or no try is left.' },
  },
});
