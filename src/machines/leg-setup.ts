import { assign, enqueueActions, fromCallback, sendTo, setup } from 'xstate';
import type { TurnReply } from '../domain/leg/admission.ts';
import { withMessage } from '../domain/leg/history.ts';
import type { Message, ToolCall, ToolResult } from '../domain/leg/message.ts';
import type { LegPlan, LegStop } from '../domain/leg/plan.ts';
import type { LegResult } from '../domain/leg/result.ts';
import * as leg from '../domain/leg/state.ts';
import type { ToolPreview } from '../domain/leg/tools.ts';
import { delayOrNever, effect, notProvided } from './effects.ts';

/** `atMs` is awake time, which stands still while the process is suspended. */
export type LegEvent =
  | { type: 'stop'; cause: LegStop }
  | { type: TurnReply | 'output' | 'interrupt'; atMs: number }
  | ({ type: 'called'; atMs: number } & leg.EndedCall)
  | { type: 'say'; text: string }
  | { type: 'approve' }
  | { type: 'refuse' }
  | { type: 'fold' };

/** `cut` closes the connection; `abandon` settles the call without waiting for its last word. */
export type CallCommand = { type: 'cut'; cause: LegResult['stoppedBy'] } | { type: 'abandon' };

export interface ToolUse {
  plan: LegPlan;
  call: ToolCall | undefined;
}

/** A model that is told to answer, and calls tools this many more times, has failed. */
const STEPS_OF_GRACE = 2;

const TIMEOUT = { type: 'stop', cause: 'timeout' } as const;
const TIMEOUT_TIMER = { id: 'timeout', delay: 'timeLeft' } as const;

export const legSetup = setup({
  types: { context: {} as leg.LegState, input: {} as LegPlan, output: {} as LegResult, events: {} as LegEvent },
  actors: {
    openLeg: effect<LegPlan, leg.OpenedLeg>(),
    reserve: effect<leg.LegState, leg.Grant>(),
    /** Sends `output` as the reply arrives, and always ends by sending `called`. */
    callModel: fromCallback<CallCommand, leg.LegState>(notProvided),
    previewTool: effect<ToolUse, ToolPreview>(),
    runTool: effect<ToolUse, ToolResult>(),
    recordLeg: effect<leg.LegState, LegResult>(),
  },
  actions: {
    recordMessage: (_, _message: Message): void => notProvided(),
    askForTurn: (_): void => notProvided(),
    endTurn: (_): void => notProvided(),
    leaveQueue: (_): void => notProvided(),
    cutCall: sendTo('call', ({ context }): CallCommand => ({ type: 'cut', cause: context.stoppedBy ?? 'abort' })),
    abandonCall: sendTo('call', { type: 'abandon' }),

    // The timeout is a delayed event and not an `after`, because it stands still while the leg waits for other legs.
    startTimeout: enqueueActions(({ enqueue }) => enqueue.raise(TIMEOUT, TIMEOUT_TIMER)),
    /** With no `atMs`, the time since the last count is not charged to the leg. */
    pauseTimeout: enqueueActions(({ context, enqueue }, atMs: number | undefined) => {
      enqueue.cancel(TIMEOUT_TIMER.id);
      enqueue.assign({ ...(atMs !== undefined && leg.timedUntil(context, atMs)), timedUntilMs: null });
    }),
    countTime: enqueueActions(({ context, enqueue }, atMs: number) => {
      enqueue.assign(leg.timedUntil(context, atMs));
      if (context.timedUntilMs === null) enqueue.raise(TIMEOUT, TIMEOUT_TIMER);
    }),

    takeOpened: assign(({ context }, opened: leg.OpenedLeg) => leg.afterOpening(context, opened)),
    takeGrant: assign((_, { tokens }: leg.Grant) => ({ grantedTokens: tokens ?? 0 })),
    takeCall: assign(({ context }, call: leg.EndedCall) => leg.afterCall(context, call)),
    takePreview: assign(({ context }, preview: ToolPreview) => leg.awaitingApproval(context, preview)),
    takeResult: assign((_, result: LegResult) => ({ result })),
    addMessage: enqueueActions(({ context, enqueue }, message: Message) => {
      const fresh = message.role === 'user' ? { stepsUsed: 0, retriesUsed: 0, failure: null } : {};
      enqueue.assign({ messages: withMessage(context.messages, message), approval: null, ...fresh });
      enqueue({ type: 'recordMessage', params: message } as never);
    }),

    adjustRequest: assign(({ context }) => leg.adjustment(context) ?? {}),
    countRetry: assign({ retriesUsed: ({ context }) => context.retriesUsed + 1 }),
    switchModel: assign(({ context }) => leg.fallenBack(context)),
    noteFailedTurn: assign(({ context }) => leg.afterFailedTurn(context)),
    noteStoppedTurn: assign(({ context }) => leg.afterStoppedTurn(context)),
    noteOutdated: assign(({ context }, { output }: ToolResult) => ({ notices: [...context.notices, output] })),
    keepCutOffReply: enqueueActions(({ context, enqueue }) => {
      const reply = leg.cutOffReply(context);
      if (reply) enqueue({ type: 'addMessage', params: reply } as never);
      enqueue.assign({ partialText: '' });
    }),
    markInterrupted: assign({ interrupted: true }),
    clearApproval: assign({ approval: null }),
    excuseCall: assign({ excusedCalls: ({ context }) => context.excusedCalls + 1 }),
    markTurnedAway: assign({ refusedForNow: false, excusedCalls: ({ context }) => context.excusedCalls - 1 }),
    markFoldWanted: assign({ fold: 'wanted' }),
    markFoldAsked: assign({ fold: 'asked' }),
    markOutOfSteps: assign(({ context }) => leg.outOfSteps(context)),
    markOverCeiling: assign((_, { ceilingNeededUsd, starved, overMonthlyBudget }: leg.Grant) => ({
      stoppedBy: 'ceiling' as const,
      ceilingNeededUsd,
      starved,
      overMonthlyBudget,
    })),
    markStopped: assign(({ context, event }, cause: LegStop | undefined) =>
      leg.stopped(context, cause ?? (event.type === 'stop' ? event.cause : 'abort')),
    ),
    markCrashed: assign((_, message: string) => ({ failure: { class: 'crashed' as const, message } })),
  },
  guards: {
    granted: (_, { tokens }: leg.Grant) => tokens !== null,
    halted: ({ context }) => context.replayed || context.stoppedBy !== null || context.failure?.class === 'crashed',
    failed: ({ context }) => context.failure !== null,
    mayWaitTurn: ({ context }) => leg.mayWaitTurn(context),
    adjustable: ({ context }) => leg.adjustment(context) !== null,
    needsWholeCap: ({ context }) => leg.needsWholeCap(context),
    mayBackOff: ({ context }) => leg.mayBackOff(context),
    mayFallBack: ({ context }) => leg.mayFallBack(context),
    interactive: ({ context }) => leg.isInteractive(context),
    turnStopped: ({ context }) => context.interrupted && leg.nextToolCall(context) === undefined,
    outdated: (_, { outdated }: ToolResult) => outdated === true,
    toolDeclined: ({ context }) => leg.reasonToDecline(context) !== null,
    needsApproval: ({ context }) => leg.needsApproval(context),
    wantsTool: ({ context }) => leg.nextToolCall(context) !== undefined,
    turnOver: ({ context }) => leg.isInteractive(context) && context.fold !== 'asked',
    answered: ({ context }) => leg.hasAnswered(context),
    outOfSteps: ({ context }) => context.stepsUsed > leg.stepLimit(context) + STEPS_OF_GRACE,
    foldWanted: ({ context }) => context.fold === 'wanted',
    mayFold: ({ context }) => leg.isInteractive(context) && context.fold === 'no',
    complete: ({ context }) => context.result?.status === 'complete',
    aborted: ({ context }) => context.result?.status === 'aborted',
    crashed: ({ context }) => context.result?.status === 'crashed',
    refused: ({ context }) => context.result?.stoppedBy === 'ceiling',
    recorded: ({ context }) => context.result !== null,
    timedOut: ({ context }) => context.result?.status === 'timeout' || context.result?.status === 'idle-timeout',
  },
  delays: {
    // A person sets the pace of an interactive session, so only its silences are timed.
    timeLeft: ({ context }) => {
      const timeoutMs = delayOrNever(leg.isInteractive(context) ? 0 : context.plan.limits.timeoutMs);
      return Math.max(0, timeoutMs - context.timeUsedMs);
    },
    silenceLimit: ({ context }) => delayOrNever(context.plan.limits.silenceMs),
    toolLimit: ({ context }) => delayOrNever(context.plan.limits.toolStallMs),
    idleLimit: ({ context }) => delayOrNever(context.plan.limits.idleMs),
    grace: ({ context }) => Math.max(0, context.plan.limits.graceMs),
    backoff: ({ context }) => context.backoffMs,
  },
});
