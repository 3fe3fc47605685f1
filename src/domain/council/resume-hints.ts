// The errors and hints that tell the user how to go on with a run.

import { CEILING_MARGIN, ceilingNeededBy, ceilingText } from '../leg/ceiling-needed.ts';
import { RAISE_MONTHLY_BUDGET } from '../leg/ending.ts';
import { estimateCall } from '../leg/pricing.ts';
import type { LegResult } from '../leg/result.ts';
import { workOf } from '../scoring/scales.ts';
import { estimatePlan } from './estimate.ts';
import { wasTooLong } from './failures.ts';
import { partOfId } from './parts/names.ts';
import type { CouncilPlan } from './plan.ts';
import type { CouncilState } from './state.ts';

function costOf(legs: readonly LegResult[]): number {
  return legs.reduce((sum, { usage }) => sum + (usage?.cost.amount ?? 0), 0);
}

/** A ceiling that should do: the one that a leg has worked out, or else one with room for the whole council again. */
function ceilingToAskFor(plan: CouncilPlan, legs: readonly LegResult[]): string {
  const needed = ceilingNeededBy(legs);
  if (needed) return needed;
  const spentUsd = costOf(legs);
  const restUsd = CEILING_MARGIN * Math.max(spentUsd, estimatePlan(plan).total ?? 0);
  return ceilingText(Math.max(spentUsd, plan.limits.maxCost ?? 0) + restUsd);
}

/**
 * A review that comes late sets the votes and the verdict aside, so the ceiling must have room to judge again.
 * Gives one that should, if the plan's may not. `reviews` counts the calling agent's too.
 */
export function ceilingToJudgeAgain(plan: CouncilPlan, reviews: number, spentUsd: number): string | undefined {
  const { bench, chair, claudeReview, parts, limits } = plan;
  const reviewed = reviews - (claudeReview ? 1 : 0);
  if (!limits.maxCost || parts || reviewed <= 0 || reviewed >= bench.length) return undefined;
  const againUsd = (spentUsd * bench.length) / reviewed;
  // The last call, however little it costs, is made only if it can reserve an answer of the usual length.
  const routes = [chair, ...bench.map(({ route }) => route)];
  const reservedUsd = Math.max(...routes.map((route) => estimateCall(route?.price ?? null, 0) ?? 0));
  if (spentUsd + againUsd + reservedUsd <= limits.maxCost) return undefined;
  return ceilingText(spentUsd + CEILING_MARGIN * (againUsd + reservedUsd));
}

/** The command or the call that resumes the run, under `maxCost` if one is given. A workflow has no run to resume. */
export function howToResume({ runId, limits }: CouncilPlan, maxCost?: string): string | undefined {
  if (limits.face === 'action') return undefined;
  if (limits.face === 'library') return `resumeCouncil({ run: '${runId}'${maxCost ? `, maxCost: ${maxCost}` : ''} })`;
  return `amicus council resume ${runId}${maxCost ? ` --max-cost ${maxCost}` : ''}`;
}

const ONLY_IF_WIDER = 'Less material or another model needs a new run. If these models now take more, go on with';
const RERUN_JOB = 'run the job again';
const RERUN_JOB_WITH_MORE = `Raise max_cost, and ${RERUN_JOB}.`;

/** Undefined unless the monthly budget refused a call. A higher ceiling would then not help. */
function monthlyBudgetHint(plan: CouncilPlan, legs: readonly LegResult[]): string | undefined {
  if (!legs.some((leg) => leg.remedy === RAISE_MONTHLY_BUDGET)) return undefined;
  const resume = howToResume(plan);
  return `${RAISE_MONTHLY_BUDGET}, then ${resume ? `go on with: ${resume}` : RERUN_JOB}`;
}

/** The error of a run that the ceiling stopped. */
export function ceilingError(plan: CouncilPlan, what: string, legs: readonly LegResult[]): CouncilState['error'] {
  const monthly = monthlyBudgetHint(plan, legs);
  if (monthly)
    return { code: 'COST_EXCEEDED', message: `${what} Too little is left of the monthly budget.`, hint: monthly };
  const starved = legs.find((leg) => leg.ceilingNeededUsd);
  const why = starved?.reason?.replace('BUDGET_EXCEEDED: the', 'The');
  const resume = howToResume(plan, ceilingToAskFor(plan, legs));
  return {
    code: 'COST_EXCEEDED',
    message: why ? `${what} ${why}.` : what,
    hint: resume ? `Go on with a higher ceiling: ${resume}` : RERUN_JOB_WITH_MORE,
  };
}

/** A ceiling that should pay for the unreviewed parts, going by what the others cost. Undefined if none lacks money. */
function ceilingForParts({ plan, parts = [], legs }: CouncilState): string | undefined {
  if (!parts.some(({ reason }) => reason === 'ceiling' || reason === 'part-limit')) return undefined;
  const estimateOf = (status: string): number =>
    estimatePlan(
      plan,
      plan.parts?.filter((_, index) => parts[index]?.status === status),
    ).total ?? 0;
  const ofParts = legs.filter(({ legId }) => partOfId(plan.runId, legId));
  const spentUsd = costOf(ofParts);
  const overrun = Math.max(1, spentUsd / (estimateOf('reviewed') || Infinity));
  const neededUsd = Math.max(spentUsd, plan.limits.maxCost ?? 0) + CEILING_MARGIN * overrun * estimateOf('unreviewed');
  return ceilingText(neededUsd);
}

/** What reviews the parts that are unreviewed. */
export function resumePartsCommand(state: CouncilState): string {
  const ceiling = ceilingForParts(state);
  return howToResume(state.plan, ceiling) ?? (ceiling ? `Raise max_cost to ${ceiling}, and ${RERUN_JOB}` : RERUN_JOB);
}

/** For a run that too few seats reviewed. */
export function quorumHint({ plan, legs }: CouncilState): string {
  const failed = legs.find((leg) => leg.remedy);
  const remedy = failed?.remedy?.replace(/\.$/, '') ?? 'Fix the cause';
  const resume = howToResume(plan);
  if (resume && wasTooLong(failed)) {
    return `${remedy}. ${ONLY_IF_WIDER}: ${resume}`;
  }
  return `${remedy}. Then ${resume ? `go on with the same models, without paying again for finished ${workOf(plan.intent)}s: ${resume}` : `${RERUN_JOB}.`}`;
}

/** For a run that has a verdict, and lacks calls that a resume would make. */
export function completionHint(state: CouncilState, spentUsd: number): string {
  const { plan, legs, reviews } = state;
  const monthly = monthlyBudgetHint(plan, legs);
  if (monthly) return `Some calls are missing. ${monthly}`;
  if (ceilingForParts(state)) {
    const keeps = howToResume(plan) ? ', and keep what was paid for' : '';
    return `To review the other parts${keeps}: ${resumePartsCommand(state)}`;
  }
  const hitCeiling = legs.some((leg) => leg.stoppedBy === 'ceiling');
  const ceilings = [hitCeiling && ceilingToAskFor(plan, legs), ceilingToJudgeAgain(plan, reviews.length, spentUsd)];
  const ceiling = ceilings.some(Boolean)
    ? Math.max(...ceilings.map((amount) => Number(amount || 0))).toFixed(2)
    : undefined;
  const command = howToResume(plan, ceiling);
  if (!command) return `Some calls are missing. ${hitCeiling ? RERUN_JOB_WITH_MORE : `To make them, ${RERUN_JOB}.`}`;
  const failed = legs.filter(({ status }) => status !== 'complete');
  if (failed.length > 0 && failed.every(wasTooLong)) {
    return `Some calls are missing, because their prompts were too long. ${ONLY_IF_WIDER}: ${command}`;
  }
  return `Some calls are missing. To make them${ceiling ? ' under a higher ceiling' : ''}, and keep the ${workOf(plan.intent)}s that were paid for: ${command}`;
}
