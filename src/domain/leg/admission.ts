// Whose turn it is to call one provider. The admission chart keeps this state, and moves the limit in it.

const FIRST_PROBE_MS = 1000;
const LONGEST_PROBE_MS = 30_000;
/** However often a wider limit has been refused, it is tried again after this many rounds of answers. */
const MOST_ROUNDS_BEFORE_PROBE = 4;
/** After this many, the calls behind are timed together, so that a dead server does not take a limit for each. */
const SILENT_CUTS_OF_HUNG_SERVER = 2;

export interface TurnRequest {
  legId: string;
  model: string;
}

export interface Refusal extends TurnRequest {
  /** How long the model is left alone: the provider's `Retry-After`, or else a short backoff. */
  holdMs: number;
}

/**
 * What admission tells a leg. `turnedAway` says that our other calls do not explain its refusal, so it must use a
 * retry. `behind` and `front` are about a call that has been sent to a local server, and may be in the queue there.
 */
export type TurnReply = 'admitted' | 'wait' | 'turnedAway' | 'behind' | 'front';

interface WaitingLeg extends TurnRequest {
  /** The hold after its refusal has not run out. */
  held: boolean;
  toldToWait: boolean;
}

interface OpenCall {
  legId: string;
  /** Calls are numbered as they are admitted. */
  number: number;
  /** `quiet` is a call to a local server that has sent nothing for a while. */
  phase: 'admitted' | 'quiet' | 'streaming';
  /** Calls fall quiet in the order that they were sent. That is not the order of admission, when one waits for money. */
  quietOrder: number;
  behind: boolean;
}

interface RefusedLeg {
  /** `served` as it was at the leg's latest refusal. */
  served: number;
  /** Set while the refusal is unexplained: it is excused if a call is served before those up to this number end. */
  lastRival: number | null;
}

export interface AdmissionInput {
  runId: string;
  provider: string;
  /** From the provider's config entry. */
  concurrency: number | null;
}

export interface AdmissionState extends AdmissionInput {
  /** How many calls may be open at once. */
  limit: number;
  /** The limit that refusals last showed. A wider one that is refused falls back to this. */
  learnedLimit: number;
  /** The limit as it was when a call was last served. */
  provenLimit: number;
  waiting: WaitingLeg[];
  open: OpenCall[];
  admitted: number;
  /** Calls that the provider took, however they ended. */
  served: number;
  /** By `keyOf`. */
  refused: ReadonlyMap<string, RefusedLeg>;
  /** Legs whose refusal has narrowed the limit. A model that is always refused must not narrow it again and again. */
  narrowedBy: string[];
  answersSinceRefusal: number;
  failedProbes: number;
  /** Null unless the provider is paused. */
  pauseMs: number | null;
  /** `served` as it was at the latest pause. A provider that has served nothing since is not paused again. */
  servedAtPause: number;
  /** How many calls in a row were cut before they had sent anything. */
  silentCuts: number;
}

const widest = ({ concurrency }: AdmissionInput): number => concurrency ?? Infinity;

/** A leg that falls back to another model starts afresh. */
const keyOf = ({ legId, model }: TurnRequest): string => `${legId} ${model}`;

function without<Entry extends { legId: string }>(entries: readonly Entry[], legId: string): Entry[] {
  return entries.filter((entry) => entry.legId !== legId);
}

export function initialAdmission(input: AdmissionInput): AdmissionState {
  const limit = widest(input);
  return {
    ...input,
    limit,
    learnedLimit: limit,
    provenLimit: limit,
    waiting: [],
    open: [],
    admitted: 0,
    served: 0,
    refused: new Map(),
    narrowedBy: [],
    answersSinceRefusal: 0,
    failedProbes: 0,
    pauseMs: null,
    servedAtPause: 0,
    silentCuts: 0,
  };
}

export function afterRequest({ waiting }: AdmissionState, { legId, model }: TurnRequest): Partial<AdmissionState> {
  return { waiting: [...waiting, { legId, model, held: false, toldToWait: false }] };
}

/** A refusal uses no retry if the provider has served a call since this leg was last refused. */
function isExcused({ served, refused }: AdmissionState, leg: TurnRequest): boolean {
  return served > (refused.get(keyOf(leg))?.served ?? 0);
}

/** Null unless the leg's refusal is still unexplained. */
function pendingRival(state: AdmissionState, leg: TurnRequest): number | null {
  return isExcused(state, leg) ? null : (state.refused.get(keyOf(leg))?.lastRival ?? null);
}

/** With no other call of ours open, a refusal is not about how many run at once. */
function isRefusedAlone({ open }: AdmissionState, { legId }: Refusal): boolean {
  return open.every((call) => call.legId === legId);
}

export function callsForPause(state: AdmissionState, refusal: Refusal): boolean {
  return isRefusedAlone(state, refusal) && isExcused(state, refusal) && state.served > state.servedAtPause;
}

function limitsAfter(state: AdmissionState, refusal: Refusal): Partial<AdmissionState> {
  const { open, narrowedBy, learnedLimit, provenLimit } = state;
  // Any refusals just before this one were then not about our calls either, so what they taught is undone.
  if (isRefusedAlone(state, refusal)) return { limit: provenLimit, learnedLimit: provenLimit };
  if (narrowedBy.includes(refusal.legId) && learnedLimit < widest(state)) return { limit: learnedLimit };
  const limit = open.length - 1;
  return { limit, learnedLimit: limit, narrowedBy: [...narrowedBy, refusal.legId] };
}

/** The refused leg goes to the front of the queue, and is held there. */
export function afterRefusal(state: AdmissionState, refusal: Refusal): Partial<AdmissionState> {
  const { legId, model } = refusal;
  const lastRival = isExcused(state, refusal) ? null : (pendingRival(state, refusal) ?? state.admitted);
  return {
    ...limitsAfter(state, refusal),
    open: without(state.open, legId),
    waiting: [{ legId, model, held: true, toldToWait: false }, ...state.waiting],
    refused: new Map(state.refused).set(keyOf(refusal), { served: state.served, lastRival }),
    answersSinceRefusal: 0,
  };
}

export function afterHold({ waiting }: AdmissionState, legId: string): Partial<AdmissionState> {
  return { waiting: waiting.map((leg) => (leg.legId === legId ? { ...leg, held: false } : leg)) };
}

export function afterLeaving({ open, waiting }: AdmissionState, legId: string): Partial<AdmissionState> {
  return { open: without(open, legId), waiting: without(waiting, legId) };
}

/** The provider took the call, and it has ended with an answer, a failure or a cut. */
export function afterServing(state: AdmissionState, legId: string, cut: boolean): Partial<AdmissionState> {
  const wasSilent = state.open.some((call) => call.legId === legId && call.phase !== 'streaming');
  return {
    open: without(state.open, legId),
    served: state.served + 1,
    provenLimit: state.limit,
    narrowedBy: state.narrowedBy.includes(legId) ? [] : state.narrowedBy,
    silentCuts: cut && wasSilent ? state.silentCuts + 1 : 0,
  };
}

export function inPhase({ open }: AdmissionState, legId: string, phase: OpenCall['phase']): Partial<AdmissionState> {
  const quietOrder = 1 + Math.max(0, ...open.map((call) => call.quietOrder));
  return { open: open.map((call) => (call.legId === legId ? { ...call, phase, quietOrder, behind: false } : call)) };
}

export function isUnlimited(state: AdmissionState): boolean {
  return state.limit >= widest(state);
}

/** How long a learned limit stands before one more call is tried. It doubles each time that call is refused. */
export function probeDelayMs({ failedProbes }: AdmissionState): number {
  return Math.min(FIRST_PROBE_MS * 2 ** failedProbes, LONGEST_PROBE_MS);
}

/** Whether the answer that has just arrived makes enough in a row to try a wider limit before the delay is over. */
export function hasEarnedProbe({ answersSinceRefusal, limit, failedProbes }: AdmissionState): boolean {
  return answersSinceRefusal + 1 >= limit * Math.min(2 ** failedProbes, MOST_ROUNDS_BEFORE_PROBE);
}

/** A local server may work on one call at a time: the one that is streaming, or else the one that was sent first. */
function behindTest({ open, silentCuts }: AdmissionState): (call: OpenCall) => boolean {
  const seemsHung = silentCuts >= SILENT_CUTS_OF_HUNG_SERVER;
  const someStreaming = open.some(({ phase }) => phase === 'streaming');
  const first = Math.min(...open.map((call) => (call.phase === 'quiet' ? call.quietOrder : Infinity)));
  return (call) => call.phase === 'quiet' && (someStreaming || (!seemsHung && call.quietOrder > first));
}

export interface Turns {
  changes: Partial<AdmissionState>;
  replies: { legId: string; reply: TurnReply }[];
}

/** What each leg is to be told now, and the state once it has been. */
export function nextTurns(state: AdmissionState): Turns {
  const replies: Turns['replies'] = [];
  const isBehind = behindTest(state);
  const open = state.open.map((call) => {
    if (isBehind(call) === call.behind) return call;
    replies.push({ legId: call.legId, reply: call.behind ? 'front' : 'behind' });
    return { ...call, behind: !call.behind };
  });
  const heldModels = new Set(state.waiting.filter((leg) => leg.held).map((leg) => leg.model));
  const waiting: WaitingLeg[] = [];
  let { admitted, refused } = state;
  for (const leg of state.waiting) {
    const { legId } = leg;
    const rival = pendingRival(state, leg);
    // Until a call is served, nothing has changed for a leg that was refused, so it goes only to try a wider limit.
    const mayGo = !heldModels.has(leg.model) && (rival === null || state.limit > state.learnedLimit);
    if (rival !== null && rival < (state.open[0]?.number ?? Infinity)) {
      replies.push({ legId, reply: 'turnedAway' });
      refused = new Map(refused).set(keyOf(leg), { served: state.served, lastRival: null });
    } else if (mayGo && state.pauseMs === null && open.length < state.limit) {
      replies.push({ legId, reply: 'admitted' });
      admitted += 1;
      open.push({ legId, number: admitted, phase: 'admitted', quietOrder: 0, behind: false });
    } else {
      if (!leg.toldToWait) replies.push({ legId, reply: 'wait' });
      waiting.push(leg.toldToWait ? leg : { ...leg, toldToWait: true });
    }
  }
  return { changes: { open, waiting, admitted, refused }, replies };
}
