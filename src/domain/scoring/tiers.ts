import type { Basis, RaisedFinding, Severity, Tier, Vote } from '../documents/scoring/finding.ts';
import type { TalliedFinding, TierCounts } from '../documents/scoring/tally.ts';
import { SEVERITIES } from './scales.ts';

export function tierOf({ a, d }: Basis): Tier {
  if (d >= 2 && d > a) return 'Disputed';
  if ((a >= 2 && a > d) || (a === 1 && d === 0)) return 'Confirmed';
  return d >= 1 ? 'Contested' : 'Singleton';
}

export function basisOf(verdicts: readonly string[]): Basis {
  const count = (kind: string): number => verdicts.filter((verdict) => verdict === kind).length;
  return { a: count('agree'), d: count('dispute'), n: count('neutral') };
}

export function countTiers(findings: readonly { tier: Tier }[]): TierCounts {
  const counts = { Confirmed: 0, Contested: 0, Singleton: 0, Disputed: 0 };
  for (const { tier } of findings) counts[tier] += 1;
  return counts;
}

/** 0 for a blocker, 3 for a nit. */
export function severityRank(severity: Severity): number {
  return SEVERITIES.indexOf(severity);
}

export function worstSeverity(severities: readonly (Severity | undefined)[]): Severity | undefined {
  return SEVERITIES.find((severity) => severities.includes(severity));
}

/** The worse of the two on a tie. */
export function medianSeverity(findings: readonly { severity: Severity }[]): Severity {
  const worstFirst = findings.map(({ severity }) => severity).sort((a, b) => severityRank(a) - severityRank(b));
  return worstFirst[(worstFirst.length - 1) >> 1] ?? 'nit';
}

export function isWithdrawn(finding: RaisedFinding): boolean {
  return finding.debate?.action === 'withdrawn';
}

export function raiserSeatOf(finding: RaisedFinding): string {
  return finding.raiserSeat || finding.raiser;
}

export function voterOf(vote: Pick<Vote, 'seat' | 'judge'>): string {
  return vote.seat || vote.judge;
}

/** Without a seat id on both sides, a twin cannot be told from the raiser, and is taken for it. */
export function isOwnVote(vote: Vote, finding: RaisedFinding): boolean {
  if (vote.seat && finding.raiserSeat) return vote.seat === finding.raiserSeat;
  return vote.judge.trim() === finding.raiser.trim();
}

export function scoreFinding(finding: RaisedFinding, votes: Vote[]): TalliedFinding {
  const peers = votes.filter((vote) => !isOwnVote(vote, finding));
  const basis = basisOf(peers.map((vote) => vote.verdict));
  const isUnattributed = ({ seat, judge }: Vote): boolean =>
    seat && finding.raiserSeat ? false : Boolean(seat || finding.raiserSeat || !judge.trim());
  const unattributedPeerDrops = votes.filter((vote) => isOwnVote(vote, finding) && isUnattributed(vote)).length;
  const twinAgreed = peers.some((vote) => vote.verdict === 'agree' && vote.judge === finding.raiser);
  return {
    ...finding,
    tier: finding.debate && isWithdrawn(finding) ? finding.debate.previousTier : tierOf(basis),
    basis,
    confidence: basis.a + basis.d <= 1 ? 'thin' : 'solid',
    tierOverride: null,
    adjudications: votes,
    ...(twinAgreed && { sameModelCorroboration: true }),
    ...(unattributedPeerDrops > 0 && { unattributedPeerDrops }),
  };
}
