import { compareIds, groupBy } from '../collections.ts';
import type { Evidence, Severity, Vote } from '../documents/scoring/finding.ts';
import type { Issue, TalliedFinding } from '../documents/scoring/tally.ts';
import type { ModelFinder } from './bench.ts';
import { groupFindings } from './grouping/group.ts';
import { TIERS, VOTES } from './scales.ts';
import {
  basisOf,
  isOwnVote,
  isWithdrawn,
  medianSeverity,
  raiserSeatOf,
  severityRank,
  tierOf,
  voterOf,
} from './tiers.ts';

/** To raise a finding is to agree with it. A withdrawn one keeps its disputes, but gives no support. */
function stancesOn(finding: TalliedFinding): Vote[] {
  const peers = finding.adjudications.filter((vote) => !isOwnVote(vote, finding));
  if (isWithdrawn(finding)) return peers.filter((vote) => vote.verdict !== 'agree');
  return [{ judge: finding.raiser, seat: finding.raiserSeat, verdict: 'agree' }, ...peers];
}

/** One verdict for each seat: agreement with any member outweighs a dispute of another. */
function verdictsBySeat(stances: readonly Vote[]): string[] {
  const seats = groupBy(stances, voterOf).values();
  return [...seats].flatMap((votes) => VOTES.find((kind) => votes.some(({ verdict }) => verdict === kind)) ?? []);
}

function bestEvidence(findings: readonly TalliedFinding[]): Evidence {
  const withStatus = (status: Evidence['status']): Evidence | undefined =>
    findings.find(({ evidence }) => evidence?.status === status)?.evidence;
  return withStatus('verified') ?? withStatus('not-found') ?? { status: 'none' };
}

/** To speak for an issue, a verified quote counts most, and then not making less of it than the council does. */
function representativePenalty(finding: TalliedFinding, severity: Severity): number {
  const ofEvidence = { verified: 0, none: 2, 'not-found': 4 }[finding.evidence?.status ?? 'none'];
  return ofEvidence + Number(severityRank(finding.severity) > severityRank(severity));
}

/** `members` come with the one that says it best first. */
function issueOf(members: readonly TalliedFinding[], modelOf: ModelFinder): Omit<Issue, 'id'>[] {
  const standing = members.some((member) => !isWithdrawn(member)) ? members.filter((m) => !isWithdrawn(m)) : members;
  const severity = medianSeverity(standing);
  const [representative] = standing.toSorted(
    (a, b) => representativePenalty(a, severity) - representativePenalty(b, severity),
  );
  if (!representative) return [];
  const evidence = bestEvidence([representative, ...standing]);
  const stances = members.flatMap(stancesOn);
  const basis = basisOf(verdictsBySeat(stances.filter((vote) => !isOwnVote(vote, representative))));
  const tier = tierOf(basis);
  const supporters = stances.filter(({ verdict, judge }) => verdict === 'agree' && judge.trim());
  const models = new Set(supporters.map(({ judge, seat }) => modelOf(judge, seat)));
  const inIdOrder = members.toSorted((a, b) => compareIds(a.id, b.id));
  return [
    {
      findingIds: inIdOrder.map(({ id }) => id),
      representative: representative.id,
      raisedBy: [...new Set(inIdOrder.map(raiserSeatOf))],
      severity,
      tier,
      basis,
      evidence,
      recommended: tier === 'Confirmed' && models.size >= 2 && evidence.status !== 'not-found',
    },
  ];
}

function mostPressingFirst(a: Omit<Issue, 'id'>, b: Omit<Issue, 'id'>): number {
  return (
    Number(b.recommended) - Number(a.recommended) ||
    TIERS.indexOf(a.tier) - TIERS.indexOf(b.tier) ||
    severityRank(a.severity) - severityRank(b.severity) ||
    b.raisedBy.length - a.raisedBy.length ||
    b.basis.a - a.basis.a ||
    compareIds(a.findingIds[0] ?? '', b.findingIds[0] ?? '')
  );
}

export function issuesOf(findings: readonly TalliedFinding[], modelOf: ModelFinder): Issue[] {
  return groupFindings(findings)
    .flatMap((members) => issueOf(members, modelOf))
    .sort(mostPressingFirst)
    .map((issue, index) => ({ id: `issue-${index + 1}`, ...issue }));
}
