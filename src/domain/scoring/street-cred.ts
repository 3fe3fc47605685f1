import { groupBy, meanOf } from '../collections.ts';
import type { StreetCred, Tally } from '../documents/scoring/tally.ts';
import type { Ranking } from '../documents/scoring/tally-input.ts';
import type { ScoredSeat } from './bench.ts';
import { voterOf } from './tiers.ts';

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

export function streetCredOf(bench: readonly ScoredSeat[], rankings: readonly Ranking[]): StreetCred[] {
  const ballots = rankings.map((ranking) => ({ ranking, placings: groupBy(placingsOf(ranking), (p) => p.alias) }));
  return bench.map((seat) => {
    const ranks = ballots.flatMap(({ ranking, placings }) => {
      const position = positionOf(seat, placings.get(seat.alias) ?? []);
      const isOwn = seat.isTwin && ranking.seat ? ranking.seat === seat.id : ranking.judge === seat.alias;
      return position === null ? [] : [{ judge: voterOf(ranking), position, isOwn }];
    });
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
