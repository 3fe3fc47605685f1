import { groupBy } from '../../collections.ts';
import type { SeatedFinding } from '../speakers.ts';
import { medianSeverity } from '../tiers.ts';
import type { Likeness } from './likeness.ts';

const LEAST_LIKENESS_TO_OWN = 0.4;
/** Of the fit that the seat's own member has. */
const LEAST_SHARE_OF_FIT = 0.8;

/**
 * A seat sometimes reports one defect twice. Its second finding joins the group of its first when the two are alike,
 * and the other seats' findings describe both about equally well. It must have the group's severity, so that neither
 * changes. Findings that a seat wrote twice, word for word, are joined in any case.
 */
export function withRepeatsJoined(
  groups: readonly number[][],
  findings: readonly SeatedFinding[],
  likeness: Likeness,
  leastFit: number,
): number[][] {
  const shared = groups
    .filter((core) => core.length > 1)
    .map((core) => ({ core, members: [...core], severity: medianSeverity(core.flatMap((at) => findings[at] ?? [])) }));
  const memberships = shared.flatMap((group) => group.core.map((own) => ({ own, group })));
  const bySeat = groupBy(memberships, ({ own }) => likeness.seats[own]);

  function homeOf(item: number): number[] | undefined {
    let home: number[] | undefined;
    let best = leastFit;
    for (const { own, group } of bySeat.get(likeness.seats[item]) ?? []) {
      if (likeness.of(item, own) <= LEAST_LIKENESS_TO_OWN || findings[item]?.severity !== group.severity) continue;
      const fit = likeness.fit(item, group.core);
      if (fit > best && fit >= LEAST_SHARE_OF_FIT * likeness.fit(own, group.core)) {
        home = group.members;
        best = fit;
      }
    }
    return home;
  }

  function wordingOf(item: number): string | number {
    const finding = findings[item];
    if (!finding?.claim?.trim()) return item;
    return JSON.stringify([finding.by.seatId, finding.severity, finding.claim, finding.location, finding.quote]);
  }

  const alone: number[] = [];
  for (const item of groups.filter((group) => group.length === 1).flat()) (homeOf(item) ?? alone).push(item);
  return [...shared.map(({ members }) => members), ...groupBy(alone, wordingOf).values()];
}
