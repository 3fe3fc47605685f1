import { partOfId } from '../../domain/council/parts/names.ts';
import type { StageName } from '../../domain/documents/council/council-run.ts';
import type { LiveCouncil, LiveDocument, LiveLeg, LiveRun, LiveWave } from '../../domain/documents/runs/live.ts';
import { endedAt } from '../../domain/endings.ts';
import { retryFlags } from '../../domain/leg/ceiling-needed.ts';
import {
  CRASH_REASON,
  type StoredCouncil,
  type StoredWave,
  statusOfWave,
  storedUsage,
} from '../../domain/stored-runs.ts';
import { formatElapsed } from '../../domain/text/format.ts';
import { sumUsage } from '../../domain/usage.ts';
import { waveExitCode, waveUsage } from '../../domain/wave/document.ts';
import { liveLeg, millisecondsUntil, type ObservedLeg } from './live-leg.ts';

const SESSION_STALL_MS = 120_000;

/** Who is looking, where and when. */
export interface Viewpoint {
  nowMs: number;
  version: string;
  project: string;
}

type Frame = Pick<LiveRun, 'view' | 'elapsed' | 'version' | 'project' | 'createdAt' | 'completedAt'>;

function frame(
  status: string,
  createdAt: string | undefined,
  ended: string | null | undefined,
  at: Viewpoint,
  pausedMs = 0,
): Frame {
  const running = status === 'running';
  const completedAt = running ? null : (ended ?? null);
  const sinceStartMs = millisecondsUntil(createdAt, running ? at.nowMs : Date.parse(completedAt ?? '')) ?? 0;
  return {
    view: running ? 'live' : undefined,
    elapsed: formatElapsed(Math.max(0, sinceStartMs - pausedMs)),
    version: at.version,
    project: at.project,
    createdAt: createdAt ?? null,
    completedAt,
  };
}

function resumeAdvice(run: { taskId: string; waveId?: string; councilRunId?: string }): string {
  if (run.councilRunId) return `Resume it with: amicus council resume ${run.councilRunId}`;
  if (run.waveId) return `Run its unfinished legs again with: amicus fanout --retry-failed ${run.waveId}`;
  return `Resume it with: amicus resume ${run.taskId}`;
}

function activity(leg: LiveLeg, nowMs: number): Partial<LiveRun> {
  const { taskId, messages, latestPreview, stage, lastActivityAt, retries, stalledForSeconds } = leg;
  const lastActivityMs = millisecondsUntil(lastActivityAt, nowMs) ?? 0;
  const recovery = `It may still be thinking. To give up on it: amicus abort ${taskId}`;
  return {
    messages,
    messageCount: messages,
    latest: leg.latestActivity,
    latestPreview,
    stage,
    retries,
    lastActivity: `${formatElapsed(lastActivityMs)} ago`,
    lastActivityMs,
    lastActivityAt,
    ...(leg.stalled && { stalled: true, stalledForSeconds, recovery }),
  };
}

export function liveRun(session: ObservedLeg, at: Viewpoint): LiveRun {
  const { taskId, status, model, mode, tag, createdAt, parentWave, councilRunId } = session.metadata;
  const leg = liveLeg(session, at.nowMs, SESSION_STALL_MS);
  return {
    schemaVersion: 2,
    type: 'run',
    taskId,
    status,
    ...frame(status, createdAt, endedAt(session.metadata), at, session.metadata.pausedMs),
    model,
    mode,
    phase: leg.phase,
    usage: leg.usage,
    reason: leg.reason,
    truncated: leg.truncated,
    fallback: leg.fallback,
    tag: tag ?? undefined,
    recovery: status === 'crashed' ? resumeAdvice({ taskId, waveId: parentWave, councilRunId }) : leg.remedy,
    ...(status === 'running' && activity(leg, at.nowMs)),
  };
}

function countEnded(legs: readonly LiveLeg[]): number {
  return legs.filter((leg) => leg.status !== 'running').length;
}

function waveRecovery(wave: StoredWave, status: string, observed: ObservedLeg[]): string | undefined {
  const { taskId, councilRunId, retriedBy } = wave;
  if (councilRunId) return status === 'crashed' ? resumeAdvice({ taskId, councilRunId }) : undefined;
  if (status === 'running' || status === 'complete') return undefined;
  const retry = retriedBy?.at(-1);
  if (retry) return `Its unfinished legs were run again: amicus read ${retry}`;
  return resumeAdvice({ taskId, waveId: taskId }) + retryFlags(observed.map((leg) => leg.metadata));
}

export function liveWave(wave: StoredWave, observed: ObservedLeg[], at: Viewpoint, exitCode?: number): LiveWave {
  const { taskId } = wave;
  const legs = observed.map((leg) => liveLeg(leg, at.nowMs));
  const status = statusOfWave(wave);
  return {
    schemaVersion: 2,
    type: 'wave',
    taskId,
    status,
    ...frame(status, wave.createdAt, wave.completedAt ?? wave.crashedAt, at),
    usage: legs.some((leg) => leg.usage) ? waveUsage(legs.map((leg) => leg.usage)) : undefined,
    reason: status === 'crashed' ? CRASH_REASON : undefined,
    recovery: waveRecovery(wave, status, observed),
    tag: wave.tag ?? undefined,
    exitCode,
    legsComplete: countEnded(legs),
    legsTotal: legs.length,
    legs,
  };
}

export interface ObservedCouncil {
  run: StoredCouncil;
  runDir: string;
  legs: (ObservedLeg & { councilStage: StageName })[];
}

/** Lists the legs of the current stage, or with `allLegs` those of every stage. */
export function liveCouncil(
  { run, runDir, legs: observed }: ObservedCouncil,
  at: Viewpoint,
  allLegs = false,
): LiveCouncil {
  const { runId, status } = run;
  const running = status === 'running';
  const legs = observed.map((leg) => ({
    ...liveLeg(leg, at.nowMs),
    councilStage: leg.councilStage,
    part: partOfId(runId, leg.metadata.taskId),
  }));
  // Parts run side by side, so several stages can be running.
  const runningStages = run.stages.flatMap(({ name, status }) => (running && status === 'running' ? name : []));
  const currentStage = runningStages.at(-1) ?? null;
  const current = legs.filter((leg) => runningStages.includes(leg.councilStage));
  const usages = legs.flatMap((leg) => leg.usage ?? []);
  const settled = running || run.crashedAt ? undefined : storedUsage(run.usage);
  const stalledForSeconds = Math.max(0, ...current.map((leg) => leg.stalledForSeconds ?? 0));
  // A reply that is arriving writes only to its leg's files, so those may be newer than the run's own.
  const lastSeenAt = run.crashedAt && [run.crashedAt, ...legs.flatMap((leg) => leg.lastActivityAt ?? [])].sort().at(-1);
  const cutShort = run.crashedAt || status === 'aborted';
  return {
    type: 'council-run',
    taskId: runId,
    status,
    ...frame(status, run.createdAt, lastSeenAt ?? run.completedAt, at, run.pausedMs),
    runId,
    runDir,
    currentStage,
    stages: run.stages.map((stage) => ({ name: stage.name, status: stage.status, waveId: stage.waveId ?? null })),
    parts: run.parts,
    legsTotal: current.length > 0 ? current.length : null,
    legsComplete: current.length > 0 ? countEnded(current) : null,
    exitCode: run.exitCode,
    usage: settled ?? (usages.length > 0 ? sumUsage(usages) : storedUsage(run.usage)),
    maxCost: run.options?.maxCost ?? null,
    reason: run.error?.message,
    recovery: cutShort ? resumeAdvice({ taskId: runId, councilRunId: runId }) : (run.error?.hint ?? undefined),
    intent: run.intent,
    overallVerdict: run.overallVerdict,
    gate: run.gate,
    scripted: run.scripted,
    tag: run.tag ?? undefined,
    ...(stalledForSeconds > 0 && { stalled: true, stalledForSeconds }),
    degrades: run.degrades ?? [],
    legs: allLegs ? legs : current.length > 0 ? current : undefined,
  };
}

/** The run's own exit code where it recorded one, and otherwise what a fanout would give. */
export function exitCodeOf(document: LiveDocument): number {
  if (document.type !== 'run' && typeof document.exitCode === 'number') return document.exitCode;
  return document.status === 'complete' || document.status === 'partial' ? waveExitCode(document.status) : 1;
}

const CLOCK_FIELDS = new Set(['elapsed', 'lastActivity', 'lastActivityMs', 'stalledForSeconds', 'durationMs']);

/** Equal for two documents that differ only by the passing of time. */
export function fingerprint(document: LiveDocument): string {
  return JSON.stringify(document, (key, value) => (CLOCK_FIELDS.has(key) ? undefined : value));
}
