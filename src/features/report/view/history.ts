// How a review's issues stand against the last review of the branch.
import type { Severity } from '../../../domain/documents/scoring/finding.ts';
import type { Verdict } from '../../../domain/documents/scoring/verdict.ts';
import { oneLine } from '../../../domain/text/plain.ts';

export interface FixedView {
  severity: Severity;
  claim: string;
  /** Where it last stood. */
  place: string;
}

export function fixedViews({ fixed = [] }: Verdict): FixedView[] {
  return fixed.map(({ severity, claim, path = '', line }) => ({
    severity,
    claim: oneLine(claim),
    place: oneLine(`${path}${path && line ? `:${line}` : ''}`),
  }));
}

/** As in "1 new, 1 dismissed, 2 fixed since review 3f9a1c2e." Empty when there is nothing to compare with. */
export function describeHistory({ issues, fixed = [], memory }: Verdict): string {
  const inState = (state: string): number => issues.filter((issue) => issue.state === state).length;
  if (!memory?.lastRunId && inState('dismissed') === 0) return '';
  const counts = { new: inState('new'), open: inState('open'), dismissed: inState('dismissed'), fixed: fixed.length };
  const listed = Object.entries(counts).flatMap(([label, count]) => (count > 0 ? `${count} ${label}` : []));
  return `${listed.join(', ') || 'No new issue'}${memory?.lastRunId ? ` since review ${oneLine(memory.lastRunId)}` : ''}.`;
}
