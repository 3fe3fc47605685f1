// The errors and hints that tell the user how to go on with a run.

import type { LegResult } from '../leg/result.ts';
import type { CouncilState } from './state.ts';

/** The amount that would do, when a leg has worked that out, and otherwise a placeholder. */
function ceilingToAskFor(legs: readonly LegResult[]): string {
  const neededUsd = Math.max(0, ...legs.map((leg) => leg.ceilingNeededUsd ?? 0));
  return neededUsd > 0 ? neededUsd.toFixed(2) : '<usd>';
}

/** The error of a run that the ceiling stopped. */
export function ceilingError(runId: string, what: string, legs: readonly LegResult[]): CouncilState['error'] {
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
  const hitCeiling = legs.some((leg) => leg.stoppedBy === 'ceiling');
  const command = `amicus council resume ${plan.runId}${hitCeiling ? ` --max-cost ${ceilingToAskFor(legs)}` : ''}`;
  return `Some calls are missing. To make them${hitCeiling ? ' under a higher ceiling' : ''}, and keep the reviews that were paid for: ${command}`;
}
