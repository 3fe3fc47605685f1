import type { LegRole } from '../leg/call.ts';
import type { Limits, Replay } from '../leg/plan.ts';
import type { LegResult } from '../leg/result.ts';
import type { Route } from '../route.ts';
import { isFree } from '../usage.ts';
import type { StageLog, WavePlan } from '../wave/plan.ts';
import { waveIdIn } from './parts/names.ts';
import type { BenchSeat, CouncilPlan } from './plan.ts';
import type { StageCalls } from './stage-table.ts';

const READERS: readonly LegRole[] = ['seat', 'critic', 'lens', 'judge', 'rebuttal', 'revote', 'prover'];

/** A chair that is not on the bench has a route and no seat. */
export type Speaker = Omit<BenchSeat, 'seat'> & Partial<Pick<BenchSeat, 'seat'>>;

export interface Assignment {
  speaker: Speaker;
  role: LegRole;
  prompt: string;
  responseSchema?: Record<string, unknown>;
  retryOf?: { legId?: string; waveId: string };
}

export interface WaveTerms {
  replay: Replay;
  budgetShare: number;
  limits?: Limits;
}

/** Each priced leg's equal part of `share`. */
export function shareEach(share: number, speakers: readonly { route: Route }[]): number {
  const priced = speakers.filter(({ route }) => route.price !== null && !isFree(route.price));
  return share / Math.max(1, priced.length);
}

/** The terms of a stage's first waves. */
export function stageTerms(plan: CouncilPlan, calls: StageCalls, speakers: readonly { route: Route }[]): WaveTerms {
  const { phase, retryPhase, budgetShare, budgetShareBeforeDebate = budgetShare } = calls;
  return {
    budgetShare: shareEach(plan.debate ? budgetShareBeforeDebate : budgetShare, speakers),
    // A resumed run repeats a seat's last try only, and without a retry that is its first.
    replay: { phase, callAgain: retryPhase === undefined },
  };
}

/** A seat's review writes the prefix to its model's cache, and its later calls read it. Tools come before the prefix. */
export function sharesPrefix({ quick, bench, toolbox, parts }: CouncilPlan, { model }: Route, role: LegRole): boolean {
  // The chair of a run in parts is shown excerpts, which no seat was.
  if (quick || (parts && role === 'chair')) return false;
  return bench.some(({ route }) => route.model === model) && (!toolbox || READERS.includes(role));
}

export function councilWave(plan: CouncilPlan, name: string, assignments: Assignment[], terms: WaveTerms): WavePlan {
  const waveId = waveIdIn(plan, name);
  const { budgetShare, limits = plan.limits } = terms;
  const replay = { ...terms.replay, part: plan.part };
  const legs = assignments.map(({ speaker, role, prompt, responseSchema, retryOf }, index) => ({
    legId: `${waveId}-${index + 1}`,
    waveId,
    role,
    responseSchema,
    retryOf,
    limits,
    budgetShare,
    replay,
    seat: speaker.seat,
    route: speaker.route,
    fallbacks: speaker.fallbacks,
    messages: [{ role: 'user' as const, text: prompt }],
    mode: 'Plan' as const,
    thinking: plan.thinking,
    sharesPrefix: sharesPrefix(plan, speaker.route, role),
    toolbox: READERS.includes(role) ? plan.toolbox && { excluded: plan.excluded, ...plan.toolbox } : undefined,
  }));
  return { waveId, legs, replay, retryOf: assignments[0]?.retryOf?.waveId };
}

export function legOf(log: StageLog, waveId: string, { seat }: Speaker): LegResult | undefined {
  return log.legs.find((leg) => leg.waveId === waveId && leg.seat?.id === seat?.id);
}

/** Why a wave started no leg; undefined while it runs, or if it did start them. */
export function deadReasonOf(log: StageLog, waveId: string): string | undefined {
  return log.waves.find((wave) => wave.waveId === waveId)?.deadReason ?? undefined;
}

export function isAnswer(leg: LegResult | undefined): leg is LegResult & { status: 'complete' } {
  return leg?.status === 'complete' && leg.text.trim() !== '';
}

/** Why a speaker gave no answer in a wave. */
export function failureOf(log: StageLog, waveId: string, speaker: Speaker): string {
  const leg = legOf(log, waveId, speaker);
  if (leg) return leg.reason ?? 'The reply had no text';
  return deadReasonOf(log, waveId) ?? 'The run was stopped before it was called';
}
