// Stored documents name a raiser or a judge by alias, and add a seat id only for twins. This is where the two become
// one identity, so that the rest of scoring compares seats and never aliases.
import { groupBy, meanOf } from '../collections.ts';
import type { RaisedFinding, Vote } from '../documents/scoring/finding.ts';
import type { TalliedFinding } from '../documents/scoring/tally.ts';
import type { Ranking } from '../documents/scoring/tally-input.ts';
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

/** Of a judge's votes on a finding the last counts. Twins with no seat id cannot be told apart, so all of theirs do. */
export function lastVotes(votes: readonly Vote[], models: readonly string[]): Vote[] {
  const isOneJudge = ({ seat, judge }: Vote): boolean =>
    Boolean(seat) || (judge.trim() !== '' && models.indexOf(judge) === models.lastIndexOf(judge));
  const last = new Map(votes.map((vote) => [vote.seat || vote.judge, vote]));
  return votes.filter((vote) => !isOneJudge(vote) || last.get(vote.seat || vote.judge) === vote);
}

interface Placing {
  alias: string;
  seat: string | undefined;
  position: number;
}

/** Tied entries share the mean of the positions that they cover. */
function placingsOf({ order, orderSeats }: Ranking): Placing[] {
  let next = 1;
  return order.flatMap((entry, index) => {
    const aliases = [entry].flat();
    const seats = [orderSeats?.[index]].flat();
    const position = next + (aliases.length - 1) / 2;
    next += aliases.length;
    return aliases.map((alias, tied) => ({ alias, seat: seats[tied] || undefined, position }));
  });
}

function positionOf(seat: ScoredSeat, placingsOfAlias: readonly Placing[]): number | null {
  const own = placingsOfAlias.find((placing) => placing.seat === seat.id);
  // A place that names the other twin is never this one's.
  const byAlias = placingsOfAlias.filter((placing) => !seat.isTwin || !placing.seat);
  return own?.position ?? meanOf(byAlias.map((placing) => placing.position));
}

/** The place that a judge gave to a seat's review. */
interface Rank {
  /** The judge's seat id. */
  judge: string;
  position: number;
  isOwn: boolean;
}

/** A stored ranking, by the id of each seat that it places. */
export function seatRanking(bench: readonly ScoredSeat[], ranking: Ranking): Map<string, Rank> {
  const placings = groupBy(placingsOf(ranking), ({ alias }) => alias);
  const ranks = new Map<string, Rank>();
  for (const seat of bench) {
    const position = positionOf(seat, placings.get(seat.alias) ?? []);
    const isOwn = seat.isTwin && ranking.seat ? ranking.seat === seat.id : ranking.judge === seat.alias;
    if (position !== null) ranks.set(seat.id, { judge: ranking.seat || ranking.judge, position, isOwn });
  }
  return ranks;
}
