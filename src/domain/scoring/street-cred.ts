import { groupBy, meanOf } from '../collections.ts';
import type { StreetCred, Tally } from '../documents/scoring/tally.ts';
import type { Ranking } from '../documents/scoring/tally-input.ts';
import type { ScoredSeat } from './bench.ts';
import { seatRanking } from './speakers.ts';

export function streetCredOf(bench: readonly ScoredSeat[], rankings: readonly Ranking[]): StreetCred[] {
  const ballots = rankings.map((ranking) => seatRanking(bench, ranking));
  return bench.map((seat) => {
    const ranks = ballots.flatMap((ballot) => ballot.get(seat.id) ?? []);
    // A review in parts has a ranking from each judge for each part.
    const byJudge = [...groupBy(ranks, ({ judge }) => judge)];
    return {
      model: seat.alias,
      ...(seat.isTwin && { seat: seat.id }),
      withSelf: meanOf(ranks.map(({ position }) => position)),
      peersOnly: meanOf(ranks.map(({ position, isOwn }) => (isOwn ? null : position))),
      perJudgeRank: Object.fromEntries(
        byJudge.map(([judge, own]) => [judge, meanOf(own.map(({ position }) => position)) ?? 0]),
      ),
    };
  });
}

/** A ranking of one review says nothing, so standings need a judge who placed two. */
export function hasStandings(streetCred: readonly StreetCred[]): boolean {
  const judges = streetCred.flatMap((row) => Object.keys(row.perJudgeRank));
  return new Set(judges).size < judges.length;
}

/** Seat ids, with unranked seats last. Bench order breaks ties, and decides alone when there are no standings. */
export function bestRankedFirst({ streetCred }: Pick<Tally, 'streetCred'>): string[] {
  const ranked = hasStandings(streetCred);
  const score = ({ peersOnly }: StreetCred): number => (ranked ? (peersOnly ?? Number.MAX_VALUE) : 0);
  return streetCred.toSorted((a, b) => score(a) - score(b)).map((row) => row.seat ?? row.model);
}
