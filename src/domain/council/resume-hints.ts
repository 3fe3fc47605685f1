// The errors and hints that tell the user how to go on with a run.

import { RAISE_MONTHLY_BUDGET } from '../leg/ending.ts';
import type { LegResult } from '../leg/result.ts';
import type { CouncilState } from './state.ts';

/** The amount that would do, when a leg has worked that out, and otherwise a placeholder. */
function ceilingToAskFor(legs: readonly LegResult[]): string {
  const neededUsd = Math.max(0, ...legs.map((leg) => leg.ceilingNeededUsd ?? 0));
  return neededUsd > 0 ? neededUsd.toFixed(2) : '<usd>';
}

/** Undefined unless the monthly budget refused a call. A higher ceiling would then not help. */
function monthlyBudgetHint(runId: string, legs: readonly LegResult[]): string | undefined {
  if (!legs.some((leg) => leg.remedy === RAISE_MONTHLY_BUDGET)) return undefined;
  return `${RAISE_MONTHLY_BUDGET}, then go on with: amicus council resume ${runId}`;
}

/** The error of a run that the ceiling stopped. */
export function ceilingError(runId: string, what: string, legs: readonly LegResult[]): CouncilState['error'] {
  const monthly = monthlyBudgetHint(runId, legs);
  if (monthly)
    return { code: 'COST_EXCEEDED', message: `${what} Too little is left of the monthly budget.`, hint: monthly };
  const starved = legs.find((leg) => leg.ceilingNeededUsd);
  const why = starved?.reason?.replace('BUDGET_EXCEEDED: the', 'The');
  return {
    code: 'COST_EXCEEDED',
    message: why ? `${what} ${why}.` : what,
    hint: `Go on with a higher ceiling: amicus council resume ${runId} --max-cost ${ceilingToAskFor(legs)}`,
  };
}

/** For a run that has a verdict, and lacks calls that a resume would make. */
export function completionHint({ plan, legs }: CouncilState): string {
  const monthly = monthlyBudgetHint(plan.runId, legs);
  if (monthly) return `Some calls are missing. ${monthly}`;
  const hitCeiling = legs.some((leg) => leg.stoppedBy === 'ceiling');
  const command = `amicus council resume ${plan.runId}${hitCeiling ? ` --max-cost ${ceilingToAskFor(legs)}` : ''}`;
  return `Some calls are missing. To make them${hitCeiling ? ' under a higher ceiling' : ''}, and keep the reviews that were paid for: ${command}`;
}
