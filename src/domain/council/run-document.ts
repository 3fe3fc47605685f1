import type { CouncilRun, StageRecord } from '../documents/council/council-run.ts';
import type { PartRecord } from '../documents/council/part.ts';
import type { Owner } from '../documents/runs/metadata.ts';
import type { CallRecord } from '../leg/result.ts';
import { MINUTE_MS } from '../units.ts';
import { sumUsage } from '../usage.ts';
import type { CouncilState, Review } from './state.ts';

/** What the runtime knows of a run, and its state does not. */
export interface RunFacts {
  stages: StageRecord[];
  /** The parts that have begun, by number. */
  parts?: ReadonlyMap<number, PartRecord>;
  /** Each leg's calls, those before a resume included. */
  calls: readonly (readonly CallRecord[])[];
  owner: Owner;
  pausedMs: number;
}

function usageOf(calls: RunFacts['calls']): CouncilRun['usage'] {
  const unknownLegs = calls.filter((ofLeg) => ofLeg.some((call) => call.usage.cost.amount === null)).length;
  const usages = calls.flat().map((call) => call.usage);
  return usages.length > 0 ? { ...sumUsage(usages), unknownLegs, costExact: unknownLegs === 0 } : null;
}

export function runningCouncil(state: CouncilState, { stages, parts, calls, owner, pausedMs }: RunFacts): CouncilRun {
  const { plan, reviews, notes, budgetRefusals } = state;
  const seats = plan.bench.map(({ seat }) => seat);
  const critic = seats.find((seat) => seat.role === 'critic');
  const lenses = seats.flatMap((seat) => seat.lens ?? []);
  const byLabel = (name: (review: Review) => string): Record<string, string> | undefined =>
    reviews.length > 0 ? Object.fromEntries(reviews.map((review) => [review.label, name(review)])) : undefined;
  const { timeoutMs, maxCost } = plan.limits;
  return {
    schemaVersion: 2,
    type: 'council-run',
    runId: plan.runId,
    status: 'running',
    project: plan.project,
    stages,
    parts:
      state.parts ??
      plan.parts?.map(({ number, paths }) => parts?.get(number) ?? { number, files: paths.length, status: 'waiting' }),
    bench: seats.map((seat) => seat.alias),
    chair: state.chair?.alias ?? plan.chair?.modelInput ?? null,
    critic: critic?.alias ?? null,
    lenses: lenses.length > 0 ? lenses : null,
    seats,
    criticSeat: critic?.id ?? null,
    labelMap: byLabel((review) => review.seat.alias) ?? null,
    labelSeats: byLabel((review) => review.seat.id),
    options: { timeout: timeoutMs / MINUTE_MS, maxCost, gateway: plan.gateway, outDir: plan.runDir },
    usage: usageOf(calls),
    ...owner,
    createdAt: plan.createdAt,
    completedAt: null,
    pausedMs: pausedMs || undefined,
    exitCode: null,
    error: null,
    ...plan.labels,
    overallVerdict: state.verdict?.overallVerdict,
    gate: plan.intent ? undefined : state.verdict?.gate,
    intent: plan.intent,
    degrades: notes.length > 0 ? notes : undefined,
    budgetRefusals: budgetRefusals.length > 0 ? budgetRefusals : undefined,
    chairAttempts: state.chairAttempts,
    debate: state.debateSummary,
    quick: plan.quick,
  };
}

/** A signal outranks an error, an error the gate, and the gate a degrade. */
export function councilOutcome(
  { plan, error, notes, verdict }: CouncilState,
  abortExitCode: number | null,
): Pick<CouncilRun, 'status' | 'exitCode' | 'error'> {
  if (abortExitCode !== null) return { status: 'aborted', exitCode: abortExitCode, error: null };
  if (error) return { status: 'error', exitCode: 1, error };
  const degraded = notes.some((note) => note.kind === 'degrade');
  const gateFailed = plan.failOn !== null && verdict?.gate.status === 'fail';
  return { status: degraded ? 'partial' : 'complete', exitCode: gateFailed ? 3 : degraded ? 2 : 0, error: null };
}
