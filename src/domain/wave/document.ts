import type { SessionMetadata, WaveMetadata } from '../documents/runs/metadata.ts';
import type { RunDocument, SessionStatus } from '../documents/runs/run.ts';
import type { WaveDocument, WaveStatus } from '../documents/runs/wave.ts';
import type { Usage, WaveUsage } from '../documents/spend/usage.ts';
import { endedAt } from '../endings.ts';
import { sumUsage } from '../usage.ts';

function millisecondsBetween(start: string, end: string | null | undefined, pausedMs = 0): number | null {
  return end ? Date.parse(end) - Date.parse(start) - pausedMs : null;
}

export function runDocument(metadata: SessionMetadata, sessionDir: string, summary: string | null): RunDocument {
  const { taskId, model, agent, status, createdAt, attempts, fallback, truncated, remedy, notices } = metadata;
  const completedAt = endedAt(metadata);
  return {
    schemaVersion: 2,
    type: 'run',
    taskId,
    waveId: metadata.parentWave ?? null,
    model,
    modelInput: metadata.modelInput ?? null,
    agent,
    status,
    summary,
    error: status === 'complete' || status === 'running' ? null : (metadata.reason ?? status),
    createdAt,
    completedAt,
    durationMs: millisecondsBetween(createdAt, completedAt, metadata.pausedMs),
    sessionDir,
    usage: metadata.usage ?? null,
    attempts,
    fallback,
    truncated,
    remedy,
    ceilingNeededUsd: metadata.ceilingNeededUsd,
    notices,
    retryOf: metadata.retryOf,
    pack: metadata.pack,
    tag: metadata.tag,
  };
}

export function waveStatus(statuses: readonly SessionStatus[]): WaveStatus {
  if (statuses.includes('running')) return 'running';
  if (statuses.includes('complete')) return statuses.every((status) => status === 'complete') ? 'complete' : 'partial';
  return statuses.includes('aborted') ? 'aborted' : 'error';
}

export function waveCounts(statuses: readonly SessionStatus[]): WaveDocument['counts'] {
  const count = (wanted: SessionStatus): number => statuses.filter((status) => status === wanted).length;
  return {
    total: statuses.length,
    complete: count('complete'),
    error: count('error'),
    timeout: count('timeout'),
    aborted: count('aborted'),
  };
}

export function waveUsage(legs: readonly (Usage | null | undefined)[]): WaveUsage {
  const usages = legs.flatMap((usage) => usage ?? []);
  const { tokens, cost } = sumUsage(usages);
  const reportedLegs = usages.filter((usage) => usage.cost.source === 'reported').length;
  const unpricedLegs = usages.filter((usage) => usage.cost.amount === null).length;
  const estimatedLegs = usages.length - reportedLegs - unpricedLegs;
  return { tokens, cost: { ...cost, reportedLegs, estimatedLegs, unpricedLegs } };
}

export function waveExitCode(status: WaveStatus): number {
  if (status === 'complete') return 0;
  return status === 'partial' ? 2 : 1;
}

export function waveDocument(metadata: WaveMetadata, legs: RunDocument[], notices: string[] = []): WaveDocument {
  const statuses = legs.map((leg) => leg.status);
  const status = waveStatus(statuses);
  return {
    schemaVersion: 2,
    type: 'wave',
    waveId: metadata.taskId,
    status,
    error: status === 'error' ? `No leg completed: ${legs[0]?.error ?? 'none was started'}` : null,
    counts: waveCounts(statuses),
    legs,
    prompt: metadata.prompt ?? null,
    createdAt: metadata.createdAt,
    completedAt: metadata.completedAt ?? null,
    durationMs: millisecondsBetween(metadata.createdAt, metadata.completedAt),
    usage: waveUsage(legs.map((leg) => leg.usage)),
    notices,
    pack: metadata.pack,
    tag: metadata.tag,
    retryOf: metadata.retryOf,
  };
}
