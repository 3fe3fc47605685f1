import { estimateCall } from '../leg/pricing.ts';
import type { Price } from '../route.ts';

const INSTRUCTION_CHARS = 2000;
/** What a judge reads of one review: its prose and findings, but not its reasoning. */
const REVIEW_CHARS = 8000;

interface Priced {
  price: Price | null;
}

/** In US dollars, and null where no price is known. */
export interface CouncilCost {
  seats: (number | null)[];
  chair: number | null;
  total: number | null;
}

function sumKnown(amounts: readonly (number | null)[]): number | null {
  const known = amounts.filter((amount) => amount !== null);
  return known.length > 0 ? known.reduce((sum, amount) => sum + amount) : null;
}

/**
 * A review and a judgement from each seat, and the chair's synthesis. With no chair, the dearest seat counts as one.
 * A quick run has the reviews alone.
 */
export function estimateCouncilCost(
  materialChars: number,
  bench: readonly Priced[],
  chair?: Priced | null,
  quick = false,
): CouncilCost {
  const call = ({ price }: Priced, reviewsRead: number): number | null =>
    estimateCall(price, materialChars + INSTRUCTION_CHARS + reviewsRead * REVIEW_CHARS);
  if (quick) {
    const seats = bench.map((seat) => call(seat, 0));
    return { seats, chair: null, total: sumKnown(seats) };
  }
  const seats = bench.map((seat) => sumKnown([call(seat, 0), call(seat, bench.length - 1)]));
  const chairing = (chair ? [chair] : bench).flatMap((candidate) => call(candidate, bench.length) ?? []);
  const chairCost = chairing.length > 0 ? Math.max(...chairing) : null;
  return { seats, chair: chairCost, total: sumKnown([...seats, chairCost]) };
}
