import type { Issue, Tally } from '../documents/scoring/tally.ts';
import { severityRank } from '../scoring/tiers.ts';

/** How many issues are proved when none is named. */
export const MAX_CHOSEN_ISSUES = 5;

/** The issues at major or above and the contested ones, worst first, unless they are dismissed or have their proof. */
export function worthProving({ issues, memory }: Pick<Tally, 'issues' | 'memory'>, runId: string): Issue[] {
  // The proof of an earlier review ran on other code, unless nothing has changed since.
  const hasProof = ({ proof }: Issue): boolean =>
    proof !== undefined && !proof.unfinished && (proof.runId === runId || memory?.sentFiles === 0);
  return issues
    .filter((issue) => issue.state !== 'dismissed' && !hasProof(issue))
    .filter(({ severity, tier }) => severityRank(severity) <= severityRank('major') || tier === 'Contested')
    .toSorted((a, b) => severityRank(a.severity) - severityRank(b.severity));
}
