// Stored documents name a raiser or a judge by alias, and add a seat id only for twins. This is where the two become
// one identity, so that the rest of scoring compares seats and never aliases.
import type { RaisedFinding, Vote } from '../documents/scoring/finding.ts';
import type { TalliedFinding } from '../documents/scoring/tally.ts';
import type { ScoredSeat } from './bench.ts';

/** Who raised a finding or cast a vote. */
export interface Speaker {
  /** The seat's id, or its alias where the input gives no id. */
  seatId: string;
  /** Equal for twins, and for two aliases of one model. Empty for a speaker with no name. */
  model: string;
  alias: string;
  hasOwnId: boolean;
}

export interface SeatedVote {
  by: Speaker;
  verdict: string;
  sameAs?: string;
}

export interface Seated {
  by: Speaker;
  votes: SeatedVote[];
  /** `votes` without the raiser's own. */
  peerVotes: SeatedVote[];
}

export type SeatedFinding = Omit<TalliedFinding, 'raiser' | 'raiserSeat' | 'adjudications'> & Seated;

export type SeatFinder = (finding: RaisedFinding, votes: readonly Vote[]) => Seated;

/** Without a seat id on both sides, a seat cannot be told from its twin, and is taken for it. */
export function isSameSeat(a: Speaker, b: Speaker): boolean {
  return a.hasOwnId && b.hasOwnId ? a.seatId === b.seatId : a.alias === b.alias;
}

export function seatFinder(bench: readonly ScoredSeat[]): SeatFinder {
  const byId = new Map(bench.map(({ id, model }) => [id, model]));
  const byAlias = new Map(bench.map(({ alias, model }) => [alias, model]));
  const speaker = (alias: string, seat: string | undefined): Speaker => ({
    seatId: seat || alias,
    model: alias.trim() && (byId.get(seat ?? alias) ?? byAlias.get(alias) ?? alias),
    alias: alias.trim(),
    hasOwnId: Boolean(seat),
  });
  return (finding, written) => {
    const by = speaker(finding.raiser, finding.raiserSeat);
    const votes = written.map(({ judge, seat, verdict, sameAs }) => ({ by: speaker(judge, seat), verdict, sameAs }));
    return { by, votes, peerVotes: votes.filter((vote) => !isSameSeat(vote.by, by)) };
  };
}
