// The claims of a task are not grouped by likeness. "A costs less than B" and "B costs less than A" share every word,
// and to merge them would count a dissenter as a supporter.
import { compareIds, groupBy } from '../../collections.ts';
import type { SeatedFinding } from '../speakers.ts';
import { sameAsLinks } from './same-as.ts';

function seatsThat(verdict: 'agree' | 'dispute', claims: readonly SeatedFinding[]): string[] {
  const voters = claims.flatMap(({ peerVotes }) => peerVotes.filter((vote) => vote.verdict === verdict));
  return [...voters, ...(verdict === 'agree' ? claims : [])].map(({ by }) => by.seatId);
}

/** Joins claims that have the same words, or that a judge called the same, unless a seat backs one and disputes another. */
export function groupSameClaims(findings: readonly SeatedFinding[]): SeatedFinding[][] {
  const claims = findings.toSorted((a, b) => compareIds(a.id, b.id));
  const groupAt = claims.map((claim) => [claim]);
  const repeats = [...groupBy(claims.keys(), (index) => claims[index]?.claim?.trim().toLowerCase() || index).values()];
  const links = [...repeats.flatMap(([a = 0, ...rest]) => rest.map((b) => ({ a, b }))), ...sameAsLinks(claims)];
  for (const { a, b } of links) {
    const [first = [], second = []] = [groupAt[a], groupAt[b]];
    const joined = [...first, ...second];
    const backers = new Set(seatsThat('agree', joined));
    if (first === second || seatsThat('dispute', joined).some((seat) => backers.has(seat))) continue;
    for (const [index, group] of groupAt.entries()) if (group === first || group === second) groupAt[index] = joined;
  }
  return [...new Set(groupAt)];
}
