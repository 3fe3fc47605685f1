// What a leg knows, and the questions that its chart asks of it.

import type { Route } from '../route.ts';
import { cachePlanOf } from './cache-plan.ts';
import { type CallOutcome, type CallRequest, type Failure, type FailureClass, REFUSALS } from './call.ts';
import { unansweredToolCalls, withMessage } from './history.ts';
import { type Message, type ToolCall, textOf } from './message.ts';
import type { LegPlan, LegStop } from './plan.ts';
import type { CallRecord, LegResult } from './result.ts';
import type { PendingApproval } from './session.ts';
import { TOOL_SKIPPED } from './tool-outcome.ts';
import type { ToolDefinition, ToolPreview } from './tools.ts';

const BACKOFF_BASE_MS = 500;
const BACKOFF_MOST_MS = 30_000;
const PASSING_FAILURES: readonly FailureClass[] = ['rate-limit', 'overload', 'server', 'connection'];
const SESSION_STEPS = 60;
const COUNCIL_STEPS = 12;

export interface LegState {
  plan: LegPlan;
  route: Route;
  fallbacks: Route[];
  messages: Message[];
  tools: ToolDefinition[];
  responseSchema: LegPlan['responseSchema'];
  /** Set once a provider has said that the credit left cannot cover the usual cap. */
  loweredCap: number | null;
  /** The output cap that the budget gave the call in hand. */
  grantedTokens: number;
  /** Set when the ceiling refused a call, and would refuse it again: a ceiling that would pay for it. */
  ceilingNeededUsd?: number;
  /** Set when the refused call needs its whole output cap, since its model has spent a smaller one on reasoning. */
  starved?: boolean;
  /** Set when it was the monthly budget that refused a call, and not the run's own ceiling. */
  overMonthlyBudget?: boolean;
  calls: CallRecord[];
  /** Of the latest call. */
  failure: Failure | null;
  /** The provider turned the latest call down unread, and admission has yet to say that this must cost a retry. */
  refusedForNow: boolean;
  partialText: string;
  truncated: boolean;
  late: boolean;
  /** Since the latest call that succeeded, on this route. */
  retriesUsed: number;
  /** Refusals after which the leg waited its turn, and used no retry. */
  excusedCalls: number;
  backoffMs: number;
  /** Calls that succeeded since the user last spoke. */
  stepsUsed: number;
  startedAtMs: number;
  /** How much of its timeout the leg has used. */
  timeUsedMs: number;
  /** The awake time up to which that is counted. Null while the leg waits for its turn or for money, which uses none. */
  timedUntilMs: number | null;
  stoppedBy: LegResult['stoppedBy'];
  /** The user has stopped the turn in progress, which leaves the session open. */
  interrupted: boolean;
  fold: 'no' | 'wanted' | 'asked';
  approval: PendingApproval | null;
  fallback: LegResult['fallback'];
  notices: string[];
  result: LegResult | null;
  replayed: boolean;
}

/** What opening a leg finds: its tools, and whatever it had done before the run was resumed. */
export interface OpenedLeg {
  startedAtMs: number;
  /** The same moment in awake time. */
  timedUntilMs: number;
  tools: ToolDefinition[];
  notices: string[];
  calls: CallRecord[];
  steps: Message[];
  truncated: boolean;
  /** An earlier result stands, so the leg has nothing to do. */
  replayed: boolean;
}

/** The output cap that the budget gives a call, or null when the ceiling leaves no room for it. */
export interface Grant {
  tokens: number | null;
  /** In awake time. */
  atMs: number;
  ceilingNeededUsd?: number;
  starved?: boolean;
  overMonthlyBudget?: boolean;
}

export interface EndedCall {
  outcome: CallOutcome;
  record: CallRecord;
  /** From 0 to 1. */
  jitter: number;
}

export function initialLeg(plan: LegPlan): LegState {
  const { route, fallbacks, messages, responseSchema } = plan;
  return {
    plan,
    route,
    fallbacks,
    messages,
    responseSchema,
    tools: [],
    loweredCap: null,
    grantedTokens: 0,
    calls: [],
    failure: plan.unroutable ?? null,
    refusedForNow: false,
    partialText: '',
    truncated: false,
    late: false,
    retriesUsed: 0,
    excusedCalls: 0,
    backoffMs: 0,
    stepsUsed: 0,
    startedAtMs: 0,
    timeUsedMs: 0,
    timedUntilMs: 0,
    stoppedBy: null,
    interrupted: false,
    fold: 'no',
    approval: null,
    fallback: undefined,
    notices: [],
    result: null,
    replayed: false,
  };
}

export function afterOpening(leg: LegState, { steps, ...opened }: OpenedLeg): Partial<LegState> {
  return {
    ...opened,
    messages: steps.reduce(withMessage, leg.messages),
    stepsUsed: steps.filter((step) => step.role === 'assistant').length,
  };
}

export function afterCall(leg: LegState, { outcome, record, jitter }: EndedCall): Partial<LegState> {
  const { failure, parts, truncated } = outcome;
  const calls = [...leg.calls, record];
  const notices = [...leg.notices, ...outcome.notices.filter((notice) => !leg.notices.includes(notice))];
  if (failure || leg.stoppedBy || leg.interrupted) {
    const usualMs = Math.min(BACKOFF_BASE_MS * 2 ** leg.retriesUsed, BACKOFF_MOST_MS);
    // Jitter only adds to a provider's own figure, so that legs told the same time do not all return at once.
    const backoffMs = Math.round((failure?.retryAfterMs ?? usualMs / 2) + usualMs * jitter);
    const partialText = textOf(parts) || leg.partialText;
    const refusedForNow = failure !== null && REFUSALS.includes(failure.class) && !outcome.billable;
    return { calls, notices, failure, backoffMs, partialText, refusedForNow, late: !failure && !leg.interrupted };
  }
  const messages = withMessage(leg.messages, { role: 'assistant', parts });
  const stepsUsed = leg.stepsUsed + 1;
  // Any other leg ends with this reply, and its result says so.
  if (truncated && isInteractive(leg)) notices.push('This reply was cut off at the output limit.');
  const cleared = { failure: null, refusedForNow: false, partialText: '', retriesUsed: 0 };
  return { calls, notices, messages, truncated, stepsUsed, ...cleared };
}

export function stopped(leg: LegState, cause: LegStop): Partial<LegState> {
  return { stoppedBy: leg.stoppedBy ?? cause };
}

/** The change to the request that a rejection asks for. Each can be made once. */
export function adjustment(leg: LegState): Partial<LegState> | null {
  const noted = (notice: string): Partial<LegState> => ({
    failure: null,
    notices: [...leg.notices, `${leg.route.model} ${notice}`],
  });
  if (leg.failure?.class === 'tools-rejected' && leg.tools.length > 0) {
    return { ...noted('does not take tools, so it went on without them.'), tools: [] };
  }
  if (leg.failure?.class === 'format-rejected' && leg.responseSchema) {
    return {
      ...noted('rejected a call that had a reply schema, and was called again without one.'),
      responseSchema: undefined,
    };
  }
  if (leg.failure?.class === 'output-cap' && leg.loweredCap === null) {
    const affordable = Math.min(leg.failure.affordableTokens ?? leg.grantedTokens / 4, leg.grantedTokens);
    const loweredCap = Math.max(1, Math.floor(affordable * 0.9));
    return { ...noted(`had its output cap lowered to ${loweredCap} tokens, to fit the credit left.`), loweredCap };
  }
  return null;
}

export function timedUntil({ timeUsedMs, timedUntilMs }: LegState, atMs: number): Partial<LegState> {
  return { timeUsedMs: timeUsedMs + atMs - (timedUntilMs ?? atMs), timedUntilMs: atMs };
}

/** A wait that outlasts the leg could only end in a timeout, which would hide the cause. */
function fitsTimeout(leg: LegState, waitMs: number): boolean {
  const { timeoutMs } = leg.plan.limits;
  return timeoutMs <= 0 || (isInteractive(leg) ? 0 : leg.timeUsedMs) + waitMs < timeoutMs;
}

/** How long the model is left alone after a refusal. Admission spreads the calls out, so this needs no jitter. */
export function holdMs({ failure, backoffMs }: LegState): number {
  return failure?.retryAfterMs ?? backoffMs;
}

export function mayWaitTurn(leg: LegState): boolean {
  return leg.refusedForNow && leg.stoppedBy === null && !leg.interrupted && fitsTimeout(leg, holdMs(leg));
}

/** How the latest call ended, as admission needs to know it. */
export function turnEnding({
  stoppedBy,
  interrupted,
  refusedForNow,
  failure,
}: LegState): 'answered' | 'failed' | 'cut' | 'left' {
  if (refusedForNow) return 'left';
  return stoppedBy || interrupted ? 'cut' : failure ? 'failed' : 'answered';
}

/** The latest call ran out of tokens as it reasoned, because the ceiling had cut its output cap. */
export function needsWholeCap({ failure, calls }: LegState): boolean {
  return failure !== null && calls.at(-1)?.starvedByCeiling === true;
}

export function mayBackOff(leg: LegState): boolean {
  const isPassing = leg.failure !== null && PASSING_FAILURES.includes(leg.failure.class);
  return isPassing && leg.retriesUsed < leg.plan.limits.retries && fitsTimeout(leg, leg.backoffMs);
}

export function mayFallBack({ failure, fallbacks }: LegState): boolean {
  return failure !== null && REFUSALS.includes(failure.class) && fallbacks.length > 0;
}

export function fallenBack(leg: LegState): Partial<LegState> {
  const [route = leg.route, ...fallbacks] = leg.fallbacks;
  const reason = leg.failure?.class ?? 'other';
  const fallback = { from: leg.plan.route.model, reason, attempts: (leg.fallback?.attempts ?? 0) + 1 };
  return { route, fallbacks, fallback, failure: null, refusedForNow: false, retriesUsed: 0, loweredCap: null };
}

/** A failed turn leaves an interactive session open, so that the user can try again or fold. */
export function afterFailedTurn({ failure, notices, fold }: LegState): Partial<LegState> {
  const notice = [failure?.message, failure?.remedy].filter(Boolean).join(' → ');
  return { failure: null, refusedForNow: false, notices: [...notices, notice], fold: fold === 'asked' ? 'no' : fold };
}

export function afterStoppedTurn({ notices }: LegState): Partial<LegState> {
  const cleared = { interrupted: false, failure: null, refusedForNow: false };
  return { ...cleared, fold: 'no', notices: [...notices, 'You stopped this turn.'] };
}

/** What had arrived of a chat's reply, marked so that neither the user nor the model takes it for the whole. */
export function cutOffReply({ partialText, fold }: LegState): Message | undefined {
  if (!partialText.trim() || fold === 'asked') return undefined;
  return { role: 'assistant', parts: [{ type: 'text', text: `${partialText}\n\n[This reply was cut off.]` }] };
}

export function isInteractive(leg: LegState): boolean {
  return leg.plan.foldPrompt !== undefined;
}

export function hasAnswered(leg: LegState): boolean {
  return leg.messages.at(-1)?.role === 'assistant' && nextToolCall(leg) === undefined;
}

export function nextToolCall(leg: LegState): ToolCall | undefined {
  return unansweredToolCalls(leg.messages)[0];
}

export function needsApproval(leg: LegState): boolean {
  const name = nextToolCall(leg)?.name;
  return leg.tools.some((tool) => tool.name === name && tool.needsApproval);
}

export function awaitingApproval(leg: LegState, preview: ToolPreview): Partial<LegState> {
  const call = nextToolCall(leg);
  return { approval: call ? { call, preview } : null };
}

export function outOfSteps(leg: LegState): Partial<LegState> {
  const message = `${leg.route.model} went on calling tools past the limit of ${stepLimit(leg)} steps`;
  return { failure: { class: 'other', message, remedy: 'Give it a smaller task' } };
}

export function stepLimit(leg: LegState): number {
  return leg.plan.seat ? COUNCIL_STEPS : SESSION_STEPS;
}

/** Why the next tool call is answered without being run, if it is. */
export function reasonToDecline(leg: LegState): string | null {
  const call = nextToolCall(leg);
  if (!call) return null;
  if (leg.interrupted) return TOOL_SKIPPED;
  if (leg.stepsUsed > stepLimit(leg)) return 'The limit on tool steps is reached. Answer now with what you have.';
  if (leg.tools.some((tool) => tool.name === call.name)) return null;
  return `There is no tool "${call.name}". The tools are: ${leg.tools.map((tool) => tool.name).join(', ') || 'none'}.`;
}

export function toolError(leg: LegState, output: string): Message {
  const { id = '', name = '' } = nextToolCall(leg) ?? {};
  return { role: 'tool', results: [{ toolCallId: id, name, output, isError: true }] };
}

export function nextRequest(leg: LegState): Omit<CallRequest, 'project'> {
  const { legId, role, thinking, mode } = leg.plan;
  const { route, messages, tools } = leg;
  // A server that keeps to a schema cannot call a tool.
  const extras = tools.length > 0 ? { tools } : { responseSchema: leg.responseSchema };
  const cache = cachePlanOf(leg.plan, messages, tools);
  return { legId, role, thinking, mode, route, messages, cache, maxOutputTokens: leg.grantedTokens, ...extras };
}
