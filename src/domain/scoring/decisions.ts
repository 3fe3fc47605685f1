import type { Decision } from '../documents/scoring/decisions.ts';
import type { Tally } from '../documents/scoring/tally.ts';
import type { Verdict } from '../documents/scoring/verdict.ts';
import { badArgs } from '../errors.ts';
import { shown } from '../json.ts';
import { shorten } from '../text/plain.ts';

type Decidable = Pick<Tally | Verdict, 'findings' | 'issues'>;

function unknownId(id: string, { findings, issues }: Decidable): Error {
  const ids = (items: readonly { id: string }[]): string => shorten(items.map((item) => item.id).join(', '), 200);
  const hint = findings.length > 0 ? `Use one of ${ids(findings)}; or ${ids(issues)}.` : 'This run has no findings.';
  return badArgs(`A decision names ${shown(id)}, which is not a finding or an issue of this run.`, hint);
}

/** One decision for each finding named. An issue stands for its findings, and a later field replaces an earlier one. */
export function decisionsByFinding(tally: Decidable, decisions: readonly Decision[]): Map<string, Decision> {
  const exact = new Map([
    ...tally.issues.map(({ id, findingIds }) => [id, findingIds] as const),
    ...tally.findings.map(({ id }): [string, string[]] => [id, [id]]),
  ]);
  const anyCase = new Map([...exact].map(([id, findingIds]) => [id.toLowerCase(), findingIds]));
  const findingIdsOf = (id: string): string[] => {
    const findingIds = exact.get(id) ?? anyCase.get(id.trim().toLowerCase());
    if (!findingIds) throw unknownId(id, tally);
    return findingIds;
  };
  const merged = new Map<string, Decision>();
  for (const decision of decisions) {
    const original = decision.duplicateOf && { duplicateOf: findingIdsOf(decision.duplicateOf)[0] };
    const isTurnedDown = decision.decision === null || ['denied', 'deferred'].includes(decision.decision ?? '');
    for (const id of findingIdsOf(decision.id)) {
      const earlier = { ...merged.get(id) };
      if (isTurnedDown) delete earlier.applied;
      if (decision.decision !== undefined && decision.decision !== earlier.decision) delete earlier.reason;
      merged.set(id, { ...earlier, ...decision, ...original, id });
    }
  }
  return merged;
}

export function decisionsIn({ findings }: Verdict): Decision[] {
  return findings.flatMap(({ id, decision, reason, applied, duplicateOf, tierOverride }) => {
    const made = {
      ...(decision && { decision }),
      ...(reason && { reason }),
      ...(applied && { applied }),
      ...(duplicateOf && { duplicateOf }),
    };
    return tierOverride || Object.keys(made).length > 0 ? { id, ...made, ...(tierOverride && { tierOverride }) } : [];
  });
}
