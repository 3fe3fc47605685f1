import type { Issue } from '../documents/scoring/tally.ts';
import { severityRank } from '../scoring/tiers.ts';

/** How many issues are proved when none is named. */
export const MAX_CHOSEN_ISSUES = 5;

/** The issues at major or above and the contested ones, worst first, but for those that are dismissed or settled. */
export function worthProving(issues: readonly Issue[]): Issue[] {
  return issues
    .filter(({ state, proof }) => state !== 'dismissed' && (!proof || proof.status === 'inconclusive'))
    .filter(({ severity, tier }) => severityRank(severity) <= severityRank('major') || tier === 'Contested')
    .toSorted((a, b) => severityRank(a.severity) - severityRank(b.severity));
}
