import { LEAST_CACHED_CHARS } from '../leg/cache-plan.ts';
import type { LegRole } from '../leg/call.ts';
import { estimateCall } from '../leg/pricing.ts';
import { billedPrice, cacheMarkOf, hasCheaperReads } from '../models/caching.ts';
import type { Price, Route } from '../route.ts';
import { CHARS_PER_TOKEN, cacheSaving, NO_TOKENS } from '../usage.ts';
import type { CouncilPlan, PartPlan } from './plan.ts';
import { sharesPrefix } from './waves.ts';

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

/** What the cache should save in one call. A review pays for the write, so its saving can be negative. */
function savingIn(plan: CouncilPlan, material: string, route: Route, role: LegRole): number {
  const price = billedPrice(route);
  if (!price || material.length < LEAST_CACHED_CHARS || !sharesPrefix(plan, route, role)) return 0;
  const tokens = Math.ceil(material.length / CHARS_PER_TOKEN);
  if (role === 'seat') return cacheMarkOf(route) ? cacheSaving({ ...NO_TOKENS, cacheWrite: tokens }, price) : 0;
  return hasCheaperReads(route) ? cacheSaving({ ...NO_TOKENS, cacheRead: tokens }, price) : 0;
}

/** In US dollars, with the saving already taken off the amount. */
interface Share {
  amount: number | null;
  saved: number;
}

function costOn(plan: CouncilPlan, material: string): { seats: Share[]; chair: Share } {
  const routes = plan.bench.map(({ route }) => route);
  const uncached = estimateCouncilCost(material.length, routes, plan.chair, plan.quick);
  const share = (amount: number | null | undefined, route: Route | undefined, ...roles: LegRole[]): Share => {
    if (typeof amount !== 'number' || !route) return { amount: null, saved: 0 };
    const saved = roles.reduce((sum, role) => sum + savingIn(plan, material, route, role), 0);
    return { amount: amount - saved, saved };
  };
  const dearestSeat = routes[uncached.seats.indexOf(Math.max(...uncached.seats.map((amount) => amount ?? 0)))];
  return {
    seats: routes.map((route, index) => share(uncached.seats[index], route, 'seat', 'judge')),
    chair: share(uncached.chair, plan.chair ?? dearestSeat, 'chair'),
  };
}

/** Of the whole material, or of `parts` and one chair, which reads about as much as the first part holds. */
export function estimatePlan(
  plan: CouncilPlan,
  parts: readonly PartPlan[] | undefined = plan.parts,
): CouncilCost & { cacheSaved: number } {
  const costs = (parts ?? [plan]).map(({ material }) => costOn(plan, material));
  const seats = plan.bench.map((_, index) => sumKnown(costs.map((cost) => cost.seats[index]?.amount ?? null)));
  const { chair } = costOn(plan, plan.parts?.[0]?.material ?? plan.material);
  const cacheSaved = costs.flatMap((cost) => cost.seats).reduce((sum, { saved }) => sum + saved, chair.saved);
  return { seats, chair: chair.amount, total: sumKnown([...seats, chair.amount]), cacheSaved };
}
