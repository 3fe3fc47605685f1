import { assign, enqueueActions, setup } from 'xstate';
import * as admission from '../domain/leg/admission.ts';

export type AdmissionEvent =
  | ({ type: 'request' } & admission.TurnRequest)
  /** The provider refused the call for now, and the leg asks for another turn. */
  | ({ type: 'refused' } & admission.Refusal)
  /** `answered`, `failed` and `cut` end a call that the provider took; `left` gives up a turn or a place unused. */
  | { type: 'answered' | 'failed' | 'cut' | 'left'; legId: string }
  | { type: 'quiet' | 'streaming'; legId: string }
  | { type: 'holdOver'; legId: string }
  | { type: 'close' };

const legIdOf = (event: AdmissionEvent): string => ('legId' in event ? event.legId : '');

const admissionSetup = setup({
  types: {
    context: {} as admission.AdmissionState,
    input: {} as admission.AdmissionInput,
    events: {} as AdmissionEvent,
    emitted: {} as { type: 'reply'; legId: string; reply: admission.TurnReply },
  },
  actions: {
    giveTurns: enqueueActions(({ context, enqueue }) => {
      const { changes, replies } = admission.nextTurns(context);
      enqueue.assign(changes);
      for (const reply of replies) enqueue.emit({ type: 'reply', ...reply });
    }),
    addToQueue: assign(({ context }, request: admission.TurnRequest) => admission.afterRequest(context, request)),
    takeRefusal: enqueueActions(({ context, event, enqueue }) => {
      if (event.type !== 'refused') return;
      const { legId, holdMs } = event;
      enqueue.assign(admission.afterRefusal(context, event));
      enqueue.cancel(legId);
      enqueue.raise({ type: 'holdOver', legId }, { id: legId, delay: holdMs });
    }),
    endHold: assign(({ context, event }) => admission.afterHold(context, legIdOf(event))),
    endCall: assign(({ context, event }) => admission.afterServing(context, legIdOf(event), event.type === 'cut')),
    removeLeg: assign(({ context, event }) => admission.afterLeaving(context, legIdOf(event))),
    markQuiet: assign(({ context, event }) => admission.inPhase(context, legIdOf(event), 'quiet')),
    markStreaming: assign(({ context, event }) => admission.inPhase(context, legIdOf(event), 'streaming')),
    countAnswer: assign({ answersSinceRefusal: ({ context }) => context.answersSinceRefusal + 1 }),
    countFailedProbe: assign({ failedProbes: ({ context }) => context.failedProbes + 1 }),
    widen: assign({ limit: ({ context }) => context.limit + 1 }),
    startPause: assign(({ context, event }) => ({
      pauseMs: event.type === 'refused' ? event.holdMs : 0,
      servedAtPause: context.served,
    })),
    endPause: assign({ pauseMs: null }),
  },
  guards: {
    turnsToGive: ({ context }) => admission.nextTurns(context).replies.length > 0,
    rateLimited: ({ context, event }) => event.type === 'refused' && admission.callsForPause(context, event),
    unlimited: ({ context }) => admission.isUnlimited(context),
    legsWaiting: ({ context }) => context.waiting.length > 0,
    enoughAnswers: ({ context }) => context.waiting.length > 0 && admission.hasEarnedProbe(context),
  },
  delays: {
    probeDelay: ({ context }) => admission.probeDelayMs(context),
    retryAfter: ({ context }) => context.pauseMs ?? 0,
  },
});

const pause = { guard: 'rateLimited', target: 'paused', actions: 'takeRefusal' } as const;
const openIfUnlimited = { guard: 'unlimited', target: 'open' } as const;

export const admissionMachine = admissionSetup.createMachine({
  id: 'admission',
  description: "Admits a run's calls to one provider, and learns from its refusals how many it takes at once.",
  context: ({ input }) => admission.initialAdmission(input),
  initial: 'open',
  always: { guard: 'turnsToGive', actions: 'giveTurns' },
  on: {
    request: { actions: { type: 'addToQueue', params: ({ event }) => event } },
    answered: { actions: 'endCall' },
    failed: { actions: 'endCall' },
    cut: { actions: 'endCall' },
    left: { actions: 'removeLeg' },
    quiet: { actions: 'markQuiet' },
    streaming: { actions: 'markStreaming' },
    holdOver: { actions: 'endHold' },
    close: '.closed',
  },
  states: {
    open: {
      description: 'Every call goes at once, up to the `concurrency` in the config if there is one.',
      on: { refused: [pause, { target: 'narrowing', actions: 'takeRefusal' }] },
    },
    narrowing: {
      description: 'A call was refused. The limit becomes the number of our calls that the provider still has.',
      always: [openIfUnlimited, { target: 'limited' }],
    },
    limited: {
      description: 'Calls beyond the learned limit wait their turn.',
      after: { probeDelay: { guard: 'legsWaiting', target: 'widening' } },
      on: {
        refused: [pause, { target: 'narrowing', actions: 'takeRefusal' }],
        answered: [
          { guard: 'enoughAnswers', target: 'widening', actions: 'endCall' },
          { actions: ['endCall', 'countAnswer'] },
        ],
      },
    },
    widening: {
      description: 'The limit grows by one with each answer and each delay, until a call is refused.',
      entry: 'widen',
      always: openIfUnlimited,
      after: { probeDelay: { guard: 'legsWaiting', target: 'widening', reenter: true } },
      on: {
        refused: [pause, { target: 'narrowing', actions: ['takeRefusal', 'countFailedProbe'] }],
        answered: { guard: 'legsWaiting', target: 'widening', reenter: true, actions: 'endCall' },
      },
    },
    paused: {
      description:
        'The only open call was refused, so the limit is on the rate. No call goes until Retry-After is over.',
      entry: 'startPause',
      exit: 'endPause',
      after: { retryAfter: [openIfUnlimited, { target: 'limited' }] },
    },
    closed: { description: 'The run has ended.', type: 'final' },
  },
});
