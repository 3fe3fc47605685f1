import { compareIds, groupBy } from '../collections.ts';
import type { Evidence, Severity } from '../documents/scoring/finding.ts';
import type { Issue } from '../documents/scoring/tally.ts';
import { groupFindings } from './grouping/group.ts';
import { groupSameClaims } from './grouping/same-claims.ts';
import { type Intent, TIERS, VOTES } from './scales.ts';
import { isSameSeat, type SeatedFinding, type SeatedVote } from './speakers.ts';
import { basisOf, isWithdrawn, medianSeverity, severityRank, tierOf } from './tiers.ts';

/** To raise a finding is to agree with it. A withdrawn one keeps its disputes, but gives no support. */
function stancesOn(finding: SeatedFinding): SeatedVote[] {
  if (isWithdrawn(finding)) return finding.peerVotes.filter((vote) => vote.verdict !== 'agree');
  return [{ by: finding.by, verdict: 'agree' }, ...finding.peerVotes];
}

/** One verdict for each seat: agreement with any member outweighs a dispute of another. */
function verdictsBySeat(stances: readonly SeatedVote[]): string[] {
  const seats = groupBy(stances, ({ by }) => by.seatId).values();
  return [...seats].flatMap((votes) => VOTES.find((kind) => votes.some(({ verdict }) => verdict === kind)) ?? []);
}

function bestEvidence(findings: readonly SeatedFinding[]): Evidence {
  const withStatus = (status: Evidence['status']): Evidence | undefined =>
    findings.find(({ evidence }) => evidence?.status === status)?.evidence;
  return withStatus('verified') ?? withStatus('not-found') ?? { status: 'none' };
}

/** Lower is better. A verified quote counts most, and then a severity that is no milder than the issue's. */
function representativePenalty(finding: SeatedFinding, severity: Severity): number {
  const ofEvidence = { verified: 0, none: 2, 'not-found': 4 }[finding.evidence?.status ?? 'none'];
  return ofEvidence + Number(severityRank(finding.severity) > severityRank(severity));
}

/** `members` is sorted, best wording first. */
function issueOf(members: readonly SeatedFinding[]): Omit<Issue, 'id'>[] {
  const standing = members.some((member) => !isWithdrawn(member)) ? members.filter((m) => !isWithdrawn(m)) : members;
  const severity = medianSeverity(standing);
  const [representative] = standing.toSorted(
    (a, b) => representativePenalty(a, severity) - representativePenalty(b, severity),
  );
  if (!representative) return [];
  const evidence = bestEvidence([representative, ...standing]);
  const stances = members.flatMap(stancesOn);
  const basis = basisOf(verdictsBySeat(stances.filter((vote) => !isSameSeat(vote.by, representative.by))));
  const tier = tierOf(basis);
  const supporters = stances.filter(({ verdict, by }) => verdict === 'agree' && by.model);
  const models = new Set(supporters.map(({ by }) => by.model));
  const inIdOrder = members.toSorted((a, b) => compareIds(a.id, b.id));
  return [
    {
      findingIds: inIdOrder.map(({ id }) => id),
      representative: representative.id,
      raisedBy: [...new Set(inIdOrder.map(({ by }) => by.seatId))],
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
    Number(a.state === 'dismissed') - Number(b.state === 'dismissed') ||
    Number(b.recommended) - Number(a.recommended) ||
    TIERS.indexOf(a.tier) - TIERS.indexOf(b.tier) ||
    severityRank(a.severity) - severityRank(b.severity) ||
    b.raisedBy.length - a.raisedBy.length ||
    b.basis.a - a.basis.a ||
    compareIds(a.findingIds[0] ?? '', b.findingIds[0] ?? '')
  );
}

export function numberIssues(issues: readonly Omit<Issue, 'id'>[]): Issue[] {
  return issues.toSorted(mostPressingFirst).map((issue, index) => ({ id: `issue-${index + 1}`, ...issue }));
}

export function issuesOf(findings: readonly SeatedFinding[], intent?: Intent): Issue[] {
  const groups = intent === 'task' ? groupSameClaims(findings) : groupFindings(findings);
  return numberIssues(groups.flatMap((members) => issueOf(members)));
}
