import type { Basis, RaisedFinding, Severity, Tier, Vote } from '../documents/scoring/finding.ts';
import type { TalliedFinding, TierCounts } from '../documents/scoring/tally.ts';
import { SEVERITIES } from './scales.ts';
import { isSameSeat, type SeatedVote, type SeatFinder } from './speakers.ts';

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

export function isWithdrawn(finding: Pick<RaisedFinding, 'debate'>): boolean {
  return finding.debate?.action === 'withdrawn';
}

/** The seat id that a stored finding names. */
export function raiserSeatOf(finding: RaisedFinding): string {
  return finding.raiserSeat || finding.raiser;
}

/** The seat id that a stored vote names. */
export function voterOf(vote: Pick<Vote, 'seat' | 'judge'>): string {
  return vote.seat || vote.judge;
}

export function scoreFinding(finding: RaisedFinding, votes: Vote[], seatsOf: SeatFinder): TalliedFinding {
  const { by: raiser, votes: all, peerVotes } = seatsOf(finding, votes);
  const basis = basisOf(peerVotes.map((vote) => vote.verdict));
  // Such a vote was taken for the raiser's own, though it may have been a twin's.
  const isUnattributed = ({ by }: SeatedVote): boolean =>
    isSameSeat(by, raiser) && (by.hasOwnId !== raiser.hasOwnId || (!by.hasOwnId && !by.alias));
  const unattributedPeerDrops = all.filter(isUnattributed).length;
  const twinAgreed = peerVotes.some(({ verdict, by }) => verdict === 'agree' && by.alias === raiser.alias);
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
