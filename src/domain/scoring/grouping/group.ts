import { compareIds, compareText, groupBy } from '../../collections.ts';
import type { SeatedFinding } from '../speakers.ts';
import { medianSeverity } from '../tiers.ts';
import { Likeness } from './likeness.ts';
import { Clusters } from './linkage.ts';
import { withRepeatsJoined } from './repeats.ts';
import { type SameAsLink, sameAsLinks } from './same-as.ts';

/** Time and memory grow with the square of a batch. */
const BATCH_FINDINGS = 2500;
/** To join a group that two seats already share takes less likeness than to found one. */
const JOINING_LIKENESS = 0.2;
/** For a blocker to stay in a group that would change its standing. */
const BLOCKER_LIKENESS = 0.4;

/** More seats give a finding more chances to resemble another by accident: 0.25 at three seats, 0.32 from five. */
function foundingLikeness(seats: number): number {
  return 0.25 + 0.035 * (Math.min(seats, 5) - 3);
}

/** One judge's word is enough, unless it would join two findings of one seat. */
function joinLinked(clusters: Clusters, links: readonly SameAsLink[], { seats }: Likeness): void {
  for (const { a, b, judges } of links) {
    if (clusters.around(a) === clusters.around(b)) continue;
    const seatsOfA = new Set(clusters.around(a).map((member) => seats[member]));
    if (judges.size > 1 || !clusters.around(b).some((member) => seatsOfA.has(seats[member]))) clusters.join(a, b);
  }
}

/**
 * A group's median severity can outvote a blocker, and its best evidence can vouch for a blocker's invented quote.
 * Neither may rest on a doubtful merge, so such a blocker leaves unless it is much like the rest, or two judges say so.
 */
function splitOffBlockers(
  group: number[],
  findings: readonly SeatedFinding[],
  likeness: Likeness,
  judgesOf: (item: number) => number,
): number[][] {
  const members = group.flatMap((item) => findings[item] ?? []);
  const isOutvoted = medianSeverity(members) !== 'blocker';
  const hasLighter = members.some(({ severity }) => severity !== 'blocker');
  const leaves = (item: number): boolean =>
    findings[item]?.severity === 'blocker' &&
    (isOutvoted || (hasLighter && findings[item].evidence?.status === 'not-found')) &&
    likeness.fit(item, group, 0) < (judgesOf(item) > 0 ? JOINING_LIKENESS : BLOCKER_LIKENESS) &&
    judgesOf(item) < 2;
  return [...groupBy(group, leaves).values()];
}

function countLinkingJudges(links: readonly SameAsLink[], clusters: Clusters): (item: number) => number {
  const held = links.filter(({ a, b }) => clusters.around(a) === clusters.around(b));
  const ends = held.flatMap(({ a, b, judges }) => [a, b].map((item) => ({ item, judges })));
  const endsAt = groupBy(ends, ({ item }) => item);
  return (item) => new Set(endsAt.get(item)?.flatMap(({ judges }) => [...judges])).size;
}

/** How well a finding speaks for its group: close to the others, fully told, and high on its raiser's own list. */
function wordingScore(fit: number, finding: SeatedFinding, listPosition: number): number {
  return (fit + 0.001) * (finding.claim?.length ?? 0) ** 0.25 * (1 + listPosition) ** -0.15;
}

function groupBatch(findings: readonly SeatedFinding[], positions: Map<SeatedFinding, number>): SeatedFinding[][] {
  const likeness = new Likeness(findings);
  const founding = foundingLikeness(new Set(findings.map(({ by }) => by.seatId)).size);
  const links = sameAsLinks(findings);
  const clusters = new Clusters(likeness.acrossSeats(), findings.length);
  joinLinked(clusters, links, likeness);
  clusters.joinAbove(founding);
  clusters.forgetLonerPairs();
  clusters.joinAbove(JOINING_LIKENESS);
  const judgesOf = countLinkingJudges(links, clusters);
  const groups = clusters.list().flatMap((group) => splitOffBlockers(group, findings, likeness, judgesOf));
  return withRepeatsJoined(groups, findings, likeness, founding).map((group) =>
    group
      .flatMap((item) => {
        const finding = findings[item];
        if (!finding) return [];
        return { finding, score: wordingScore(likeness.fit(item, group, 0), finding, positions.get(finding) ?? 0) };
      })
      .sort((a, b) => b.score - a.score || compareIds(a.finding.id, b.finding.id))
      .map(({ finding }) => finding),
  );
}

/** Groups of findings about one defect, each sorted with the best wording first. Input order does not matter. */
export function groupFindings(findings: readonly SeatedFinding[]): SeatedFinding[][] {
  const byId = findings.toSorted((a, b) => compareIds(a.id, b.id));
  const lists = [...groupBy(byId, ({ by }) => by.seatId).values()];
  const positions = new Map(lists.flatMap((list) => list.map((finding, position) => [finding, position] as const)));
  // Likely duplicates become neighbours, and so mostly share a batch.
  const whereOf = ({ evidence, location }: SeatedFinding): string => evidence?.path ?? location ?? '';
  const sorted = byId.sort((a, b) => compareText(whereOf(a), whereOf(b)) || compareText(a.claim ?? '', b.claim ?? ''));
  const batches = groupBy(sorted.entries(), ([index]) => Math.floor(index / BATCH_FINDINGS)).values();
  return [...batches].flatMap((batch) =>
    groupBatch(
      batch.map(([, finding]) => finding),
      positions,
    ),
  );
}
