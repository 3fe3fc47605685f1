import type { Seat } from '../documents/council/seat.ts';
import type { FlaglessFace } from '../options/advice.ts';
import type { Route } from '../route.ts';
import type { Failure, LegRole, Thinking } from './call.ts';
import type { Message } from './message.ts';
import type { AgentMode, ToolboxSpec } from './tools.ts';

/** A time limit of zero or less is off. */
export interface Limits {
  timeoutMs: number;
  silenceMs: number;
  toolStallMs: number;
  idleMs: number;
  /** How long a cut call has to report what it used. */
  graceMs: number;
  /** Further calls to the same model after a passing failure. */
  retries: number;
  /** Output tokens for one call. */
  outputBudget: number;
  maxCost: number | null;
  /** Where the limits were set, so that advice on raising one can name it as that face does. */
  face?: FlaglessFace;
}

/** A leg's place in its run, which decides what a resumed run does with an earlier result. */
export interface Replay {
  /** Once a later phase has begun it rests on this one's results, so all of them stand. */
  phase: number;
  /** Parts run side by side, so each goes through the phases by itself. */
  part?: number;
  /** Until then, a failure is called again. */
  callAgain?: boolean;
}

/** All that a leg needs. The same run always makes the same plans, which is what lets it resume. */
export interface LegPlan {
  legId: string;
  waveId: string | null;
  role: LegRole;
  /** Goes out with the leg and comes back in its result; nothing looks a seat up. */
  seat?: Seat;
  route: Route;
  fallbacks: Route[];
  /** Why the model could not be routed. The leg fails with this, alone and without a call. */
  unroutable?: Failure;
  messages: Message[];
  /** Of `messages`, those that a resumed session does not have in its files yet. */
  newMessages?: Message[];
  mode: AgentMode;
  thinking?: Thinking;
  toolbox?: ToolboxSpec;
  responseSchema?: Record<string, unknown>;
  /** Another leg sends this model the same tools and common prefix, so caching it pays. */
  sharesPrefix?: boolean;
  /** Makes the leg interactive: it waits for the user after each answer, and ends on its answer to this. */
  foldPrompt?: string;
  limits: Limits;
  /** The part of the money left under the ceiling that one call may reserve. */
  budgetShare: number;
  replay: Replay;
  /** The leg that this one repeats. */
  retryOf?: { legId?: string; waveId: string };
}

/** Why a run, and so each of its legs, is told to stop. */
export type RunStop = 'abort' | 'deadline';
export type LegStop = RunStop | 'timeout' | 'silence' | 'idle';
