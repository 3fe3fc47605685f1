// Whether two reviews speak of one defect. A shared line is not enough, since one line can hold two.
import { meanOf } from '../collections.ts';
import { compareClaims } from '../scoring/grouping/claims.ts';

export interface Sighting {
  path?: string;
  /** Where its code stands now. Unset if that has changed or is not known. */
  line?: number;
  claims: string[];
  quote?: string;
}

const SAME_PLACE_LINES = 1;
const REACH_LINES = 15;
const TELLING_SHARED_WORDS = 2;
/** The least likeness of the claims, for two issues on one line, and for two that are only near or have no line. */
const LEAST_LIKENESS = { same: 0.2, near: 0.45 };

function likenessOf(earlier: Sighting, later: Sighting): number {
  const location = later.path ?? earlier.path;
  const quote = [earlier.quote, later.quote].join(' ');
  const claims = [...earlier.claims, ...later.claims];
  const rows = [...compareClaims(claims.map((claim, at) => ({ claim, location, quote, by: { seatId: `${at}` } })))];
  const best = rows.slice(earlier.claims.length).map(({ index, cosines, sharedWords }) => {
    const withEarlier = earlier.claims.map((claim, at) => {
      if (claim === claims[index]) return 1;
      return (sharedWords[at] ?? 0) >= TELLING_SHARED_WORDS ? (cosines[at] ?? 0) : 0;
    });
    return Math.max(0, ...withEarlier);
  });
  return meanOf(best) ?? 0;
}

/** 0 for two different issues, and more the surer it is that they are one. */
export function samenessOf(earlier: Sighting, later: Sighting): number {
  if (earlier.path && later.path && earlier.path !== later.path) return 0;
  const gap = earlier.line && later.line ? Math.abs(earlier.line - later.line) : undefined;
  if (gap !== undefined && gap > REACH_LINES) return 0;
  const isSamePlace = gap !== undefined && gap <= SAME_PLACE_LINES;
  const likeness = likenessOf(earlier, later);
  return likeness >= LEAST_LIKENESS[isSamePlace ? 'same' : 'near'] ? likeness + Number(isSamePlace) : 0;
}

/** Gives each later issue the earlier one that it repeats, if any. The surest pairs are made first. */
export function pairIssues<Earlier extends Sighting, Later extends Sighting>(
  earlier: readonly Earlier[],
  later: readonly Later[],
): Map<Later, Earlier> {
  const candidates = later.flatMap((one) =>
    earlier.flatMap((other) => {
      const sameness = samenessOf(other, one);
      return sameness > 0 ? { one, other, sameness } : [];
    }),
  );
  const pairs = new Map<Later, Earlier>();
  const used = new Set<Earlier>();
  for (const { one, other } of candidates.sort((a, b) => b.sameness - a.sameness)) {
    if (pairs.has(one) || used.has(other)) continue;
    pairs.set(one, other);
    used.add(other);
  }
  return pairs;
}
