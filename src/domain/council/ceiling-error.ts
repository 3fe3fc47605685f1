import type { LegResult } from '../leg/result.ts';
import type { CouncilState } from './state.ts';

/** The error of a run that the ceiling stopped. It names the amount that would do, when a leg has worked that out. */
export function ceilingError(runId: string, what: string, legs: readonly LegResult[]): CouncilState['error'] {
  const starved = legs.find((leg) => leg.ceilingNeededUsd);
  const amount = starved ? Math.max(...legs.map((leg) => leg.ceilingNeededUsd ?? 0)).toFixed(2) : '<usd>';
  const why = starved?.reason?.replace('BUDGET_EXCEEDED: the', 'The');
  return {
    code: 'COST_EXCEEDED',
    message: why ? `${what} ${why}.` : what,
    hint: `Go on with a higher ceiling: amicus council resume ${runId} --max-cost ${amount}`,
  };
}
