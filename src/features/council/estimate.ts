import { estimatePlan } from '../../domain/council/estimate.ts';
import type { CouncilPlan } from '../../domain/council/plan.ts';
import type { CouncilEstimate } from '../../domain/documents/council/council-estimate.ts';
import { estimateCall } from '../../domain/leg/pricing.ts';
import { isFromMemory } from '../../domain/memory/recall.ts';
import { formatNote } from '../../domain/notes.ts';
import { MAX_PROVER_MATERIAL_CHARS } from '../../domain/prompts/prover.ts';
import { MAX_ATTEMPTS } from '../../domain/proof/attempts.ts';
import { MAX_CHOSEN_ISSUES } from '../../domain/proof/choose-issues.ts';
import { formatDollars } from '../../domain/text/format.ts';
import type { CouncilExtras, CouncilOptions } from '../launch/options.ts';
import { planCouncil } from './plan.ts';
import { describeParts } from './plan-parts.ts';

function partsOf(plan: CouncilPlan): CouncilEstimate['parts'] {
  return plan.parts?.map((part) => {
    const { total, chair } = estimatePlan(plan, [part]);
    return {
      number: part.number,
      files: part.paths,
      materialChars: part.material.length,
      estimate: total && total - (chair ?? 0),
      allowed: part.number <= (plan.partLimit ?? Infinity),
    };
  });
}

function estimateOf(plan: CouncilPlan): Omit<CouncilEstimate, 'notices'> {
  const { bench, chair, limits, quick } = plan;
  const benchRoutes = bench.map(({ route }) => route);
  const allowed = plan.parts?.slice(0, plan.partLimit);
  const briefings = (allowed ?? [plan]).map(({ material }) => material);
  const { total: amount, cacheSaved, ...costs } = estimatePlan(plan, allowed);
  const seats = bench.map(({ seat: { id, role }, route, fallbacks }, index) => ({
    id,
    role,
    model: route.model,
    gateway: route.gateway,
    fallbacks: fallbacks.map(({ model }) => model),
    estimate: costs.seats[index] ?? null,
  }));
  const routes = chair ? [...benchRoutes, chair] : benchRoutes;
  return {
    schemaVersion: 2,
    type: 'council-estimate',
    seats,
    chair: chair && {
      id: chair.modelInput,
      role: 'chair',
      model: chair.model,
      gateway: chair.gateway,
      fallbacks: [],
      estimate: costs.chair,
    },
    materialChars: briefings.reduce((sum, { length }) => sum + length, 0),
    parts: partsOf(plan),
    calls: quick ? briefings.length * bench.length : briefings.length * bench.length * 2 + 1,
    quick,
    maxCost: limits.maxCost,
    cost: {
      amount,
      currency: 'USD',
      source: amount === null ? 'unknown' : 'estimated',
      ...(cacheSaved && { cacheSaved }),
    },
    unpriced: [...new Set(routes.flatMap((route) => (route.price ? [] : route.model)))],
  };
}

function withoutCalls(estimate: Omit<CouncilEstimate, 'notices'>): Omit<CouncilEstimate, 'notices'> {
  const seats = estimate.seats.map((seat) => ({ ...seat, estimate: 0 }));
  const cost = { amount: 0, currency: 'USD', source: 'estimated' } as const;
  return {
    ...estimate,
    seats,
    chair: estimate.chair && { ...estimate.chair, estimate: 0 },
    materialChars: 0,
    calls: 0,
    cost,
  };
}

/** How many issues need a prover is not known beforehand, so the total leaves them out, and this prices one call. */
function describeProvers({ proof, bench, material }: CouncilPlan): string[] {
  if (!proof) return [];
  const chars = Math.min(material.length, MAX_PROVER_MATERIAL_CHARS);
  const dearest = Math.max(0, ...bench.map(({ route }) => estimateCall(route.price, chars) ?? 0));
  const cost = dearest ? ` A try costs about ${formatDollars(dearest)}, and that again for each use of a tool.` : '';
  return [
    `Up to ${MAX_CHOSEN_ISSUES} issues get a prover, with ${MAX_ATTEMPTS} tries each, which the estimate leaves out.${cost}`,
  ];
}

/** The seats, routes and likely cost of a council. It passes the same checks as a run, and calls no model. */
export async function estimateCouncil(options: CouncilOptions, extras: CouncilExtras = {}): Promise<CouncilEstimate> {
  const { plan, notices } = await planCouncil(options, extras);
  const estimate = estimateOf(plan);
  if (isFromMemory(plan))
    return { ...withoutCalls(estimate), notices: [...plan.notes.map(formatNote), ...describeProvers(plan)] };
  const { maxCost } = estimate;
  notices.push(...describeParts(plan));
  if (!plan.parts && maxCost !== null && (estimate.cost.amount ?? 0) > maxCost) {
    notices.push(`The estimate is over the ceiling of ${formatDollars(maxCost)}, so the run may be cut short.`);
  }
  if (plan.quick) notices.push('A lone finding that could fail the gate adds a call for each other seat.');
  if (plan.debate) notices.push('A debate adds up to two calls for each seat, which the estimate leaves out.');
  if (plan.thinking && plan.thinking !== 'none') {
    notices.push('Thinking is billed as output, and the estimate does not allow for more of it.');
  }
  notices.push(...describeProvers(plan));
  if (plan.toolbox) notices.push('Each use of a tool adds a call, which the estimate leaves out.');
  return { ...estimate, notices: [...plan.notes.map(formatNote), ...notices] };
}
