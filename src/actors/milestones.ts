// What the line for a transition says.

import type { MachineName, RunEvent } from '../domain/documents/runs/event.ts';
import type { AdmissionState } from '../domain/leg/admission.ts';
import type { LegState } from '../domain/leg/state.ts';
import { waveCounts, waveExitCode, waveStatus, waveUsage } from '../domain/wave/document.ts';
import { firstWaveId } from '../domain/wave/stage.ts';
import type { ChairContext } from '../machines/chair.ts';
import type { CouncilContext } from '../machines/council.ts';
import type { PartContext } from '../machines/part.ts';
import type { ProofContext } from '../machines/proof.ts';
import type { RepairContext } from '../machines/repair.ts';
import type { RetryUnitContext } from '../machines/retry-unit.ts';
import type { StageContext } from '../machines/stage.ts';
import type { WaveContext } from '../machines/wave.ts';

export type Milestone = Omit<RunEvent, 'schemaVersion' | 'type' | 'ts' | 'seq'>;

export interface Transition {
  machine: MachineName;
  context: unknown;
  from: string | null;
  to: string;
  final: boolean;
}

export interface RunIdentity {
  id: string;
  abortExitCode(): number;
}

type Details = Omit<Milestone, 'machine' | 'from' | 'to'>;

/** `<prefix>-started`, `<prefix>-terminal`, and between them the name of the state entered. */
function eventName(prefix: string, { from, to, final }: Transition): string {
  if (final) return `${prefix}-terminal`;
  // `leg-calling` stands for a new call, and this one was sent before it was queued.
  if (from === 'calling.queued' && to === 'calling.listening') return 'leg-listening';
  return from === null
    ? `${prefix}-started`
    : `${prefix}-${to.replace('calling.listening', 'calling').replace('calling.', '')}`;
}

function legDetails(leg: LegState, transition: Transition): Details {
  const { plan, route, result, calls } = leg;
  const base = {
    event: eventName('leg', transition),
    id: plan.waveId ?? plan.legId,
    actor: plan.legId,
    legId: plan.legId,
  };
  const attempt = calls.length + 1;
  if (transition.from === null) {
    return { ...base, model: route.model, modelInput: route.modelInput, role: plan.role, seat: plan.seat?.id };
  }
  if (transition.final && result) {
    const { model, status, durationMs, usage } = result;
    return { ...base, model, status, durationMs, usage, seat: plan.seat?.id, reason: result.reason ?? undefined };
  }
  if (transition.to === 'backoff') return { ...base, reason: leg.failure?.class, attempt, delayMs: leg.backoffMs };
  if (transition.to !== 'fallback') return base;
  const { reason, attempts } = leg.fallback ?? {};
  return { ...base, fromModel: calls.at(-1)?.model, toModel: route.model, reason, attempt: attempts };
}

function admissionDetails({ runId, provider, limit, pauseMs }: AdmissionState, transition: Transition): Details {
  const base = { event: eventName('admission', transition), id: runId, actor: `${runId}:${provider}:admission` };
  return { ...base, provider, limit: Number.isFinite(limit) ? limit : undefined, delayMs: pauseMs ?? undefined };
}

function waveDetails(wave: WaveContext, transition: Transition, run: RunIdentity): Details {
  const { waveId, legs, retryOf } = wave.plan;
  const base = { event: eventName('wave', transition), id: waveId, actor: waveId };
  const legIds = (): string[] => legs.map((leg) => leg.legId);
  if (transition.from === null) return { ...base, models: legs.map((leg) => leg.route.model), legIds: legIds() };
  // In a council the retry unit says this.
  if (transition.to === 'running' && retryOf && !wave.nested) {
    return { ...base, event: 'retry-started', retryOf, legIds: legIds() };
  }
  if (!transition.final) return base;
  const statuses = wave.landed.map((leg) => leg.status);
  const status = waveStatus(statuses);
  return {
    ...base,
    status,
    counts: waveCounts(statuses),
    reason: wave.deadReason ?? undefined,
    usage: waveUsage(wave.landed.map((leg) => leg.usage)),
    exitCode: wave.stop === 'abort' ? run.abortExitCode() : waveExitCode(status),
  };
}

function unitDetails({ plan }: RetryUnitContext, transition: Transition, run: RunIdentity): Details {
  const { waveId, retryOf, legs } = plan;
  const base = { event: eventName('retry', transition), id: run.id, actor: `${waveId}:unit`, waveId, retryOf };
  if (transition.from === null) return { ...base, legIds: legs.map((leg) => leg.legId) };
  return transition.final ? { ...base, status: transition.to } : base;
}

function repairDetails({ repair }: RepairContext, transition: Transition, run: RunIdentity): Details {
  const { id, answer, attempts } = repair;
  const base = { event: eventName('repair', transition), id: run.id, actor: id, seat: answer.seat?.id };
  if (transition.final) return { ...base, status: transition.to };
  return transition.to === 'asking' ? { ...base, attempt: attempts.length + 1 } : base;
}

function chairDetails({ current }: ChairContext, transition: Transition, run: RunIdentity): Details {
  const base = { event: eventName('chair', transition), id: run.id, actor: `${run.id}:chair:steps` };
  if (transition.final) return { ...base, status: transition.to };
  return { ...base, waveId: current.waveId, modelInput: current.legs[0]?.route.modelInput };
}

function proofDetails({ plan, attempts }: ProofContext, transition: Transition, run: RunIdentity): Details {
  const base = { event: eventName('proof', transition), id: run.id, actor: plan.id, issue: plan.issueId };
  if (transition.final) return { ...base, status: transition.to };
  return { ...base, attempt: attempts.length + Number(transition.to === 'asking') };
}

function stageDetails({ plan, runId }: StageContext, transition: Transition): Details {
  const { part } = plan;
  const actor = `${runId}:${part ? `part${part}:` : ''}${plan.name}`;
  const base = { event: eventName('stage', transition), id: runId, actor, part };
  return { ...base, stage: plan.name, waveId: firstWaveId(plan), status: transition.final ? transition.to : undefined };
}

function partDetails({ state: { plan }, reason }: PartContext, transition: Transition): Details {
  const { runId: id, part } = plan;
  const base = { event: eventName('part', transition), id, actor: `${id}:part${part}`, part };
  return transition.final ? { ...base, status: transition.to, reason } : base;
}

function councilDetails({ state: { plan }, run }: CouncilContext, transition: Transition): Details {
  const base = { event: eventName('run', transition), id: plan.runId, actor: plan.runId };
  if (transition.from !== null) return { ...base, status: run?.status, exitCode: run?.exitCode ?? undefined };
  return { ...base, bench: plan.bench.map(({ seat }) => seat.alias), chair: plan.chair?.modelInput ?? null };
}

export function milestoneOf(transition: Transition, run: RunIdentity): Milestone {
  const { machine, context, from, to } = transition;
  const details = {
    leg: () => legDetails(context as LegState, transition),
    admission: () => admissionDetails(context as AdmissionState, transition),
    wave: () => waveDetails(context as WaveContext, transition, run),
    'retry-unit': () => unitDetails(context as RetryUnitContext, transition, run),
    repair: () => repairDetails(context as RepairContext, transition, run),
    chair: () => chairDetails(context as ChairContext, transition, run),
    proof: () => proofDetails(context as ProofContext, transition, run),
    stage: () => stageDetails(context as StageContext, transition),
    part: () => partDetails(context as PartContext, transition),
    parts: (): Details => ({ event: eventName('parts', transition), id: run.id, actor: `${run.id}:parts` }),
    council: () => councilDetails(context as CouncilContext, transition),
  }[machine]();
  return { ...details, machine, from, to };
}

/** The prefixes of events that are not their machine's name. */
const PREFIXES: Partial<Record<MachineName, string>> = { council: 'run', 'retry-unit': 'retry' };
/** The events that are not named after a state. */
const OTHER_EVENTS: Partial<Record<MachineName, string[]>> = { council: ['run-resumed'], wave: ['retry-started'] };

/** Every name that the events of a machine with these states can have. The library's event type is made from it. */
export function eventNamesOf(machine: MachineName, states: readonly string[]): string[] {
  const transitions = [null, ...states].flatMap((from) =>
    states.flatMap((to) => [false, true].map((final) => ({ machine, context: undefined, from, to, final }))),
  );
  const names = transitions.map((transition) => eventName(PREFIXES[machine] ?? machine, transition));
  return [...new Set([...names, ...(OTHER_EVENTS[machine] ?? [])])];
}
