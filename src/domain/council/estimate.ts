import { estimateCall } from '../leg/pricing.ts';
import type { Price } from '../route.ts';
import type { CouncilPlan, PartPlan } from './plan.ts';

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

function costOn({ bench, chair, quick }: CouncilPlan, material: string): CouncilCost {
  const routes = bench.map(({ route }) => route);
  return estimateCouncilCost(material.length, routes, chair, quick);
}

/** Of the whole material, or of `parts` and one chair, which reads about as much as the first part holds. */
export function estimatePlan(plan: CouncilPlan, parts: readonly PartPlan[] | undefined = plan.parts): CouncilCost {
  if (!parts) return costOn(plan, plan.material);
  const costs = parts.map(({ material }) => costOn(plan, material));
  const seats = plan.bench.map((_, index) => sumKnown(costs.map((cost) => cost.seats[index] ?? null)));
  const { chair } = costOn(plan, plan.parts?.[0]?.material ?? '');
  return { seats, chair, total: sumKnown([...seats, chair]) };
}
