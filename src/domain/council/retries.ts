// The one further try that a reviewer or a judge gets when its leg fails.

import type { Fitted } from '../prompts/fit.ts';
import type { StageLog, WavePlan } from '../wave/plan.ts';
import { wasTooLong } from './failures.ts';
import { type Loss, lossOf, retryWaveId } from './losses.ts';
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

/** The wave that tries a group's lost seats again, if it lost any. It allows twice the silence. */
export function retryWave(
  plan: CouncilPlan,
  log: StageLog,
  { name, assignments }: SeatGroup,
  { phase, retryPhase = phase }: StageCalls,
  { budgetShare }: WaveTerms,
): WavePlan[] {
  const waveId = `${plan.runId}-${name}`;
  const lost = assignments.flatMap((assignment) => {
    const loss = lossOf(log, waveId, assignment.speaker);
    const prompt = loss && wasTooLong(loss.leg) ? assignment.shorter?.()?.prompt : assignment.prompt;
    return loss && prompt ? { ...assignment, prompt, retryOf: { waveId, legId: loss.leg?.legId } } : [];
  });
  if (lost.length === 0) return [];
  const { silenceMs, timeoutMs } = plan.limits;
  const limits = { ...plan.limits, silenceMs: Math.min(silenceMs * 2, timeoutMs) };
  const replay = { phase: retryPhase, callAgain: true };
  return [councilWave(plan, retryWaveId(name), lost, { budgetShare, replay, limits })];
}
