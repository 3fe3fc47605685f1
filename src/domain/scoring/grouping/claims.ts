import { groupBy } from '../../collections.ts';
import type { SeatedFinding } from '../speakers.ts';
import { type Word, wordsOf } from './words.ts';

/** A claim opens with its defect and goes on to effects and remedies, so a word this far in counts half. */
const HALF_WEIGHT_POSITION = 20;
// Identifiers, and words from the finding's own location and quote, say where a defect is more than what it is.
const CODE_WEIGHT = 0.6;
const PLACE_WEIGHT = 0.3;

type Claim = Pick<SeatedFinding, 'claim' | 'location' | 'quote'> & { by: { seatId: string } };

interface Term {
  stem: string;
  weight: number;
  /** A plain word, and no part of the place. */
  saysWhat: boolean;
}

function termsOf({ claim, location, quote }: Claim): Term[] {
  const placeStems = new Set([...wordsOf(location), ...wordsOf(quote)].map(({ stem }) => stem));
  const weightOf = ({ position, isCode }: Word): number =>
    (isCode ? CODE_WEIGHT : 1) / (1 + position / HALF_WEIGHT_POSITION);
  return [...groupBy(wordsOf(claim), ({ stem }) => stem)].map(([stem, uses]) => ({
    stem,
    weight: Math.max(...uses.map(weightOf)) * (1 + Math.log(uses.length)) * (placeStems.has(stem) ? PLACE_WEIGHT : 1),
    saysWhat: !placeStems.has(stem) && uses.some(({ isCode }) => !isCode),
  }));
}

/** Unit vectors. A word that one seat uses in several findings does little to tell defects apart, and is damped. */
function vectorsOf(findings: readonly Claim[]): Term[][] {
  const claims = findings.map((finding) => ({ seat: finding.by.seatId, terms: termsOf(finding) }));
  const mostUses = new Map<string, number>();
  for (const ofSeat of groupBy(claims, ({ seat }) => seat).values()) {
    const terms = ofSeat.flatMap((claim) => claim.terms);
    for (const [stem, uses] of groupBy(terms, (term) => term.stem)) {
      mostUses.set(stem, Math.max(mostUses.get(stem) ?? 0, uses.length));
    }
  }
  return claims.map(({ terms }) => {
    for (const term of terms) term.weight /= Math.sqrt(mostUses.get(term.stem) ?? 1);
    const length = Math.hypot(...terms.map(({ weight }) => weight));
    for (const term of terms) term.weight /= length;
    return terms;
  });
}

/** The earlier claims that have one word. */
interface Postings {
  claims: number[];
  weights: number[];
  saysWhat: number[];
}

export interface ClaimComparison {
  index: number;
  /** With each earlier claim. */
  cosines: Float64Array;
  /** How many words about the defect itself it shares with each earlier claim. */
  sharedWords: Uint16Array;
}

function accumulate({ claims, weights, saysWhat }: Postings, term: Term, into: ClaimComparison): void {
  const { cosines, sharedWords } = into;
  const counts = Number(term.saysWhat);
  for (let at = 0; at < claims.length; at++) {
    const other = claims[at] ?? 0;
    cosines[other] = (cosines[other] ?? 0) + term.weight * (weights[at] ?? 0);
    sharedWords[other] = (sharedWords[other] ?? 0) + (counts & (saysWhat[at] ?? 0));
  }
}

/** Compares each claim with those before it, through an index of their words. */
export function* compareClaims(findings: readonly Claim[]): Generator<ClaimComparison> {
  const postingsByStem = new Map<string, Postings>();
  for (const [index, terms] of vectorsOf(findings).entries()) {
    const comparison = { index, cosines: new Float64Array(index), sharedWords: new Uint16Array(index) };
    for (const term of terms) {
      const postings = postingsByStem.get(term.stem) ?? { claims: [], weights: [], saysWhat: [] };
      postingsByStem.set(term.stem, postings);
      accumulate(postings, term, comparison);
      postings.claims.push(index);
      postings.weights.push(term.weight);
      postings.saysWhat.push(Number(term.saysWhat));
    }
    yield comparison;
  }
}
