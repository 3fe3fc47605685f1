// The one further try that a reviewer or a judge gets when its leg fails.

import type { LegResult } from '../leg/result.ts';
import type { Fitted } from '../prompts/fit.ts';
import type { StageLog, WavePlan } from '../wave/plan.ts';
import { wasTooLong, wroteUnasked } from './failures.ts';
import { type Loss, lossOf, retryWaveId } from './losses.ts';
import { waveIdIn } from './parts/names.ts';
import type { BenchSeat, CouncilPlan } from './plan.ts';
import { type Read, type ReadReply, type RepairRules, readReply } from './repair.ts';
import type { StageCalls } from './stage-table.ts';
import { type Assignment, councilWave, type WaveTerms } from './waves.ts';

/** Seats that launch together, and are retried together. */
export interface SeatGroup {
  /** The name of their first wave. */
  name: string;
  /** `shorter` is absent where the prompt must stay whole. */
  assignments: (Assignment & { speaker: BenchSeat; shorter?: Fitted['shorter'] })[];
}

/** `waveId` is the seat's first wave. `leg` is the retry's once the seat has been lost. */
export interface SeatReply<Reading> extends ReadReply<Reading> {
  member: BenchSeat;
  waveId: string;
  loss: Loss | null;
}

export function readSeatReply<Reading extends Read>(
  log: StageLog,
  waveId: string,
  { phase, retryPhase = phase }: StageCalls,
  rules: RepairRules<Reading> & { speaker: BenchSeat },
): SeatReply<Reading> {
  const member = rules.speaker;
  const loss = lossOf(log, waveId, member);
  if (!loss) return { member, waveId, loss, ...readReply(log, waveId, rules) };
  const terms = { ...rules.terms, replay: { phase: retryPhase } };
  return { member, waveId, loss, ...readReply(log, retryWaveId(waveId), { ...rules, terms }) };
}

/** The prompt of a seat's retry, if it gets one, and when it joined the retry wave, as a round. */
function retryOf(
  { prompt, shorter }: SeatGroup['assignments'][number],
  failed: LegResult | undefined,
): { prompt: string; joined: number } | undefined {
  if (wroteUnasked(failed)) return undefined;
  const joined = failed?.round ?? Number.MAX_SAFE_INTEGER;
  const changed = wasTooLong(failed) ? shorter?.()?.prompt : prompt;
  if (changed !== undefined) return { prompt: changed, joined };
  // Whoever reopens the run may have given the model a longer window, as the remedy says.
  return failed?.round === undefined ? undefined : { prompt, joined: joined + 0.5 };
}

/** The wave that tries a group's lost seats again, if it lost any. It allows twice the silence. */
export function retryWave(
  plan: CouncilPlan,
  log: StageLog,
  { name, assignments }: SeatGroup,
  { phase, retryPhase = phase }: StageCalls,
  { budgetShare }: WaveTerms,
): WavePlan[] {
  const waveId = waveIdIn(plan, name);
  const lost = assignments.flatMap((assignment) => {
    const loss = lossOf(log, waveId, assignment.speaker);
    const retry = loss && retryOf(assignment, loss.leg);
    return retry ? { ...assignment, ...retry, retryOf: { waveId, legId: loss.leg?.legId } } : [];
  });
  // A leg's id is its place in the wave, so seats that a later round adds must come after those that have a place.
  lost.sort((a, b) => a.joined - b.joined);
  if (lost.length === 0) return [];
  const { silenceMs, timeoutMs } = plan.limits;
  const limits = { ...plan.limits, silenceMs: Math.min(silenceMs * 2, timeoutMs) };
  const replay = { phase: retryPhase, callAgain: true };
  return [councilWave(plan, retryWaveId(name), lost, { budgetShare, replay, limits })];
}
