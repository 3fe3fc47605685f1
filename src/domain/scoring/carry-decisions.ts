// Moves a verdict's decisions to a later tally of the same run, in which findings and issues may have other ids.

import type { Decision } from '../documents/scoring/decisions.ts';
import type { RaisedFinding } from '../documents/scoring/finding.ts';
import type { Tally } from '../documents/scoring/tally.ts';

/** What was decided about an earlier tally, and enough of that tally to know its findings again. */
export interface Decided {
  findings: Pick<RaisedFinding, 'id' | 'raiser' | 'raiserSeat'>[];
  issues: Pick<Tally['issues'][number], 'findingIds' | 'representative'>[];
  /** One for each finding that has one. */
  decisions: Decision[];
}

/** A finding's letter changes when a review joins before it. Its seat and its number do not. */
export function lastingName({ id, raiser, raiserSeat = raiser }: Decided['findings'][number]): string {
  return `${raiserSeat} ${id.slice(1)}`;
}

export function carryDecisions(earlier: Decided, tally: Pick<Tally, 'findings' | 'issues'>): Decision[] {
  const idsByName = new Map(tally.findings.map((finding) => [lastingName(finding), finding.id]));
  const newIds = new Map(earlier.findings.map((finding) => [finding.id, idsByName.get(lastingName(finding))]));
  const carried = new Map<string, Decision>();
  for (const decision of earlier.decisions) {
    const id = newIds.get(decision.id);
    if (id) carried.set(id, { ...decision, id, duplicateOf: newIds.get(decision.duplicateOf ?? '') });
  }
  // An issue shows the decision on its representative.
  const onEarlierIssue = new Map(
    earlier.issues.flatMap(({ findingIds, representative }) =>
      findingIds.map((id) => [newIds.get(id), carried.get(newIds.get(representative) ?? '')] as const),
    ),
  );
  for (const { findingIds, representative } of tally.issues) {
    const made = findingIds.filter((id) => onEarlierIssue.has(id)).map((id) => onEarlierIssue.get(id));
    const { decision, applied } = made[0] ?? {};
    if (!decision || made.some((other) => other?.decision !== decision)) continue;
    const heirs = findingIds.filter((id) => id === representative || !onEarlierIssue.has(id));
    for (const id of heirs) carried.set(id, { id, decision, applied, ...carried.get(id) });
  }
  return [...carried.values()];
}
