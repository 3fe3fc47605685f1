// What a resumed run knows of the processes that ran it before.

import type { CouncilRun } from '../documents/council/council-run.ts';
import type { LegResult } from '../leg/result.ts';
import type { Decided } from '../scoring/carry-decisions.ts';

/** A time in which no process ran the council. */
export interface Pause {
  from: string;
  to: string;
}

export interface RunHistory {
  pauses: Pause[];
  /** Legs that were paid for, and then set aside because an earlier stage gained an answer that they had not seen. */
  superseded: LegResult[];
  decided: Decided | undefined;
  /** When the last command of a proof ended. */
  lastCommandAtMs?: number;
}

/** How long the run was paused before `untilMs`. */
export function pausedMs(pauses: readonly Pause[], untilMs = Infinity): number {
  const lengths = pauses.map(({ from, to }) => Math.min(Date.parse(to), untilMs) - Date.parse(from));
  return lengths.reduce((sum, length) => sum + Math.max(0, length), 0);
}

/** Whether a run that reached its verdict lacks something that further calls could supply. */
export function canBeCompleted({ status, degrades = [] }: CouncilRun, hasLostCalls: boolean): boolean {
  const hasUnmadeCalls = degrades.some(({ channel }) =>
    ['deadline', 'parts-left-out', 'proof-unfinished'].includes(channel),
  );
  return status === 'partial' && (hasLostCalls || hasUnmadeCalls);
}
