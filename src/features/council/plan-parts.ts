// Splits a review that is too large for one prompt. This waits for the bench, whose smallest window sets a part's size.

import { estimatePlan } from '../../domain/council/estimate.ts';
import { PARTS_UNASKED } from '../../domain/council/parts/schedule.ts';
import type { CouncilPlan } from '../../domain/council/plan.ts';
import { adviceFor } from '../../domain/options/advice.ts';
import { option } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';
import { promptRoomBytes } from '../../domain/prompts/fit.ts';
import { formatCost } from '../../domain/text/format.ts';
import type { CouncilExtras } from '../launch/options.ts';

const INSTRUCTION_BYTES = 4000;
/** A judge gets the reviews as well. */
const BRIEFING_SHARE_OF_WINDOW = 0.75;

function briefingBytesFor({ bench }: CouncilPlan): number {
  const routes = bench.flatMap(({ route, fallbacks }) => [route, ...fallbacks]);
  return Math.floor(Math.min(...routes.map(promptRoomBytes)) * BRIEFING_SHARE_OF_WINDOW) - INSTRUCTION_BYTES;
}

function mayLeavePartsOut(plan: CouncilPlan): boolean {
  const { maxCost } = plan.limits;
  return plan.partLimit !== undefined || (maxCost !== null && (estimatePlan(plan).total ?? 0) > maxCost);
}

function unpricedSeats({ bench }: CouncilPlan): string[] {
  return [...new Set(bench.flatMap(({ route }) => (route.price ? [] : route.model)))];
}

/** A ceiling does not limit models that have no price. */
function isLimited(plan: CouncilPlan, { userLimit }: CouncilExtras): boolean {
  return userLimit === 'size' || (userLimit === 'cost' && unpricedSeats(plan).length === 0);
}

/** `finish` does to each briefing what was done to the whole one. */
export async function withParts(
  whole: CouncilPlan,
  extras: CouncilExtras,
  finish: (briefing: string) => Promise<string>,
): Promise<CouncilPlan> {
  const splitPlan = (pairsTests: boolean): CouncilPlan => {
    const { overview, parts } = extras.split?.({ briefingBytes: briefingBytesFor(whole), pairsTests }) ?? {};
    if (!overview || !parts) return whole;
    const partLimit = !isLimited(whole, extras) && parts.length > PARTS_UNASKED ? PARTS_UNASKED : undefined;
    return { ...whole, material: overview, parts, partLimit };
  };
  const paired = splitPlan(true);
  if (!paired.parts) return whole;
  // No test may take the place of source that would then go unreviewed.
  const plan = mayLeavePartsOut(paired) ? splitPlan(false) : paired;
  const parts = (plan.parts ?? []).map(async (part) => ({ ...part, material: await finish(part.material) }));
  return { ...plan, material: await finish(plan.material), parts: await Promise.all(parts) };
}

/** What the parts will cost, and which of them will not be reviewed. */
export function describeParts(plan: CouncilPlan): string[] {
  const { parts, partLimit, limits } = plan;
  if (!parts) return [];
  const costOf = (count: number): number | null => estimatePlan(plan, parts.slice(0, count)).total;
  const cost = formatCost({ amount: costOf(parts.length), source: 'estimated' });
  const size = `This is too large for one prompt, so it is split into ${parts.length} parts. Estimate for all: ${cost}.`;
  const isTooDear = (count: number): boolean => count > 1 && (costOf(count) ?? 0) > (limits.maxCost ?? Infinity);
  const firstTooDear = parts.find(({ number }) => isTooDear(number))?.number ?? Infinity;
  if (firstTooDear <= (partLimit ?? parts.length)) {
    return [`${size} The ceiling pays for about ${firstTooDear - 1}, source first, and the rest will be unreviewed.`];
  }
  if (partLimit === undefined) return [size];
  const unpriced = unpricedSeats(plan).join(', ');
  const advice = unpriced
    ? phrase`A ceiling cannot limit ${unpriced}, for which no price is known. Pass ${option('maxBytes')} to review more.`
    : phrase`Pass ${option('maxCost')} to review more.`;
  return [`${size} Only the first ${partLimit} run unasked, source first. ${adviceFor(limits.face, advice)}`];
}
