// Which parts start next. They start in order, so whatever is left out is what matters least.

import type { RunStop } from '../../leg/plan.ts';
import type { CoverageReason } from '../../material/coverage.ts';
import { estimatePlan } from '../estimate.ts';
import type { CouncilPlan, PartPlan } from '../plan.ts';
import { partOfId } from './names.ts';

/** With more, a deadline would find many parts begun and few finished. */
const MOST_PARTS_AT_ONCE = 8;
/** Parts run side by side only while the ceiling would hold if each cost this many times its estimate. */
const COST_HEADROOM = 3;
/** How many parts are reviewed when the user has set no limit and cannot be asked. */
export const PARTS_UNASKED = 4;

export interface PartsProgress {
  plan: CouncilPlan;
  stop: RunStop | null;
  earlierWaves: readonly string[];
  /** The run had gone on to its chair before it was resumed. */
  isPastParts: boolean;
  /** What the whole run had spent when the latest part ended. */
  spentUsd: number;
  /** Part numbers. */
  started: readonly number[];
  running: readonly number[];
}

function canPayFor({ plan, spentUsd }: PartsProgress, parts: readonly PartPlan[]): boolean {
  const { maxCost } = plan.limits;
  if (maxCost === null) return true;
  const { total, chair } = estimatePlan(plan, parts);
  const partsUsd = (total ?? 0) - (chair ?? 0);
  return partsUsd === 0 || spentUsd + partsUsd * (parts.length > 1 ? COST_HEADROOM : 1) + (chair ?? 0) <= maxCost;
}

export function partsToStart(progress: PartsProgress): PartPlan[] {
  const { plan, stop, earlierWaves, isPastParts, started, running } = progress;
  const { parts = [], partLimit = Infinity } = plan;
  const begunEarlier = new Set(earlierWaves.map((waveId) => partOfId(plan.runId, waveId)));
  const atWork = parts.filter(({ number }) => running.includes(number));
  const starting: PartPlan[] = [];
  let mayBegin = !stop && !isPastParts;
  for (const part of parts.filter(({ number }) => !started.includes(number))) {
    if (atWork.length + starting.length >= MOST_PARTS_AT_ONCE) break;
    // The first part is always tried, since an estimate is no reason to review nothing.
    mayBegin &&= part.number <= partLimit && (part.number === 1 || canPayFor(progress, [...atWork, ...starting, part]));
    // A part from before a resume starts in any case: its results are paid for.
    if (mayBegin || begunEarlier.has(part.number)) starting.push(part);
  }
  return starting;
}

/** For a part that never started. */
export function whyLeftOut({ plan, stop }: Pick<PartsProgress, 'plan' | 'stop'>, { number }: PartPlan): CoverageReason {
  if (number > (plan.partLimit ?? Infinity)) return 'part-limit';
  if (stop) return stop === 'abort' ? 'aborted' : 'deadline';
  return plan.limits.maxCost === null ? 'deadline' : 'ceiling';
}
