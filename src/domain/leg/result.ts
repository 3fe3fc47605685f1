import type { Seat } from '../documents/council/seat.ts';
import type { Attempt, SessionStatus } from '../documents/runs/run.ts';
import type { Usage } from '../documents/spend/usage.ts';
import type { Excerpt } from '../evidence/excerpts.ts';
import type { Failure, LegRole } from './call.ts';
import type { LegStop } from './plan.ts';

/** One call that has ended. */
export interface CallRecord extends Attempt {
  ttftMs: number | null;
  failureClass?: Failure['class'];
  /** The ceiling had cut its output cap, and the model spent all of that on reasoning. */
  starvedByCeiling?: true;
}

export interface LegResult {
  legId: string;
  waveId: string | null;
  role: LegRole;
  seat?: Seat;
  /** The model that was called last. */
  model: string;
  modelInput: string;
  status: Exclude<SessionStatus, 'running'>;
  /** What ended the leg, when it was neither an answer nor a failed call. */
  stoppedBy: LegStop | 'ceiling' | null;
  /** Empty unless the leg is complete. */
  text: string;
  /** What had arrived when the leg failed or was cut. It is never used as an answer. */
  partialText: string;
  truncated: boolean;
  /** A whole answer came only after the leg had been given up. */
  late: boolean;
  reason: string | null;
  remedy?: string;
  /** Set when the ceiling left the model too few tokens to answer: a ceiling that would leave it enough. */
  ceilingNeededUsd?: number;
  calls: CallRecord[];
  usage: Usage;
  fallback?: { from: string; reason: string; attempts: number };
  notices: string[];
  filesRead: Excerpt[];
  startedAt: string;
  completedAt: string;
  durationMs: number;
  /** Set on a result from before its run was reopened: the round that it ended in, from 0. */
  round?: number;
}

/** The leg did not fail by itself: the run stopped it, or had no money for it. */
export function wasInterrupted(result: Pick<LegResult, 'stoppedBy'>): boolean {
  return result.stoppedBy === 'abort' || result.stoppedBy === 'deadline' || result.stoppedBy === 'ceiling';
}
