// The errors and hints that tell the user how to go on with a run.

import { RAISE_MONTHLY_BUDGET } from '../leg/ending.ts';
import type { LegResult } from '../leg/result.ts';
import { workOf } from '../scoring/scales.ts';
import { estimatePlan } from './estimate.ts';
import { wasTooLong } from './failures.ts';
import { partOfId } from './parts/names.ts';
import type { CouncilPlan } from './plan.ts';
import type { CouncilState } from './state.ts';

/** The amount that would do, when a leg has worked that out, and otherwise a placeholder. */
function ceilingToAskFor(legs: readonly LegResult[]): string {
  const neededUsd = Math.max(0, ...legs.map((leg) => leg.ceilingNeededUsd ?? 0));
  return neededUsd > 0 ? neededUsd.toFixed(2) : '<usd>';
}

/** The command or the call that resumes the run, under `maxCost` if one is given. A workflow has no run to resume. */
function howToResume({ runId, limits }: CouncilPlan, maxCost?: string): string | undefined {
  if (limits.face === 'action') return undefined;
  if (limits.face === 'library') return `resumeCouncil({ run: '${runId}'${maxCost ? `, maxCost: ${maxCost}` : ''} })`;
  return `amicus council resume ${runId}${maxCost ? ` --max-cost ${maxCost}` : ''}`;
}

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
  const resume = howToResume(plan, ceilingToAskFor(legs));
  return {
    code: 'COST_EXCEEDED',
    message: why ? `${what} ${why}.` : what,
    hint: resume ? `Go on with a higher ceiling: ${resume}` : RERUN_JOB_WITH_MORE,
  };
}

const CEILING_MARGIN = 2;

/** A ceiling that should pay for the unreviewed parts, going by what the others cost. Undefined if none lacks money. */
function ceilingForParts({ plan, parts = [], legs }: CouncilState): string | undefined {
  if (!parts.some(({ reason }) => reason === 'ceiling' || reason === 'part-limit')) return undefined;
  const estimateOf = (status: string): number =>
    estimatePlan(
      plan,
      plan.parts?.filter((_, index) => parts[index]?.status === status),
    ).total ?? 0;
  const ofParts = legs.filter(({ legId }) => partOfId(plan.runId, legId));
  const spentUsd = ofParts.reduce((sum, { usage }) => sum + (usage?.cost.amount ?? 0), 0);
  const overrun = Math.max(1, spentUsd / (estimateOf('reviewed') || Infinity));
  const neededUsd = Math.max(spentUsd, plan.limits.maxCost ?? 0) + CEILING_MARGIN * overrun * estimateOf('unreviewed');
  // A ceiling of zero is none, and parts that cost nothing need one all the same.
  return Math.max(0.01, Math.ceil(neededUsd * 100) / 100).toFixed(2);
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
    return `${remedy}. Less material or another model needs a new run. If these models now take more, go on with: ${resume}`;
  }
  return `${remedy}. Then ${resume ? `go on, without paying again for finished ${workOf(plan.intent)}s: ${resume}` : `${RERUN_JOB}.`}`;
}

/** For a run that has a verdict, and lacks calls that a resume would make. */
export function completionHint(state: CouncilState): string {
  const { plan, legs } = state;
  const monthly = monthlyBudgetHint(plan, legs);
  if (monthly) return `Some calls are missing. ${monthly}`;
  if (ceilingForParts(state)) {
    const keeps = howToResume(plan) ? ', and keep what was paid for' : '';
    return `To review the other parts${keeps}: ${resumePartsCommand(state)}`;
  }
  const hitCeiling = legs.some((leg) => leg.stoppedBy === 'ceiling');
  const command = howToResume(plan, hitCeiling ? ceilingToAskFor(legs) : undefined);
  if (!command) return `Some calls are missing. ${hitCeiling ? RERUN_JOB_WITH_MORE : `To make them, ${RERUN_JOB}.`}`;
  return `Some calls are missing. To make them${hitCeiling ? ' under a higher ceiling' : ''}, and keep the ${workOf(plan.intent)}s that were paid for: ${command}`;
}
