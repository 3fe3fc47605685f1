import type { LiveLeg } from '../../domain/documents/runs/live.ts';
import type { Progress, SessionMetadata } from '../../domain/documents/runs/metadata.ts';
import type { Usage } from '../../domain/documents/spend/usage.ts';
import { endedAt } from '../../domain/endings.ts';
import { storedUsage } from '../../domain/stored-runs.ts';
import { oneLine, wholeCharacters } from '../../domain/text/plain.ts';

const LEG_STALL_MS = 60_000;
const PREVIEW_CHARS = 120;

export interface ObservedLeg {
  metadata: SessionMetadata;
  progress: Partial<Progress> | undefined;
}

/** Null when either time is missing or unreadable. */
export function millisecondsUntil(start: string | null | undefined, endMs: number): number | null {
  const durationMs = endMs - Date.parse(start ?? '');
  return Number.isNaN(durationMs) ? null : Math.max(0, durationMs);
}

/** The newest text, with nothing in it that could open a tag or a code block in the reader's prompt. */
function preview(text: string | undefined): string | null {
  const line = oneLine(
    String(text ?? '')
      .slice(-8 * PREVIEW_CHARS)
      .replace(/[`<>]/g, ''),
  );
  if (line.length <= PREVIEW_CHARS) return line || null;
  return `…${wholeCharacters(line.slice(1 - PREVIEW_CHARS))}`;
}

function phaseOf({ metadata, progress }: ObservedLeg): LiveLeg['phase'] {
  if (metadata.status !== 'running') return 'terminal';
  if (progress?.phase === 'folding') return 'folding';
  return progress?.stage === 'receiving' || progress?.stage === 'complete' || progress?.phase
    ? 'generating'
    : 'starting';
}

function usageSoFar({ metadata, progress }: ObservedLeg): Usage | undefined {
  const unsettled = metadata.status === 'running' || metadata.status === 'crashed';
  if (!progress?.usage || (metadata.usage && !unsettled)) return metadata.usage;
  const { tokens, cost, costReported } = progress.usage;
  return storedUsage({ tokens, cost: cost ?? { amount: costReported || null, source: 'reported' } });
}

export function liveLeg(leg: ObservedLeg, nowMs: number, stallMs = LEG_STALL_MS): LiveLeg {
  const { metadata, progress } = leg;
  const running = metadata.status === 'running';
  const lastActivityAt = progress?.updatedAt ?? metadata.createdAt ?? null;
  const quietMs = millisecondsUntil(lastActivityAt, nowMs) ?? 0;
  const waitsForUser = progress?.phase === 'idle' || progress?.phase === 'approving';
  const queued = running && progress?.queued === true;
  const stalled = running && !waitsForUser && !queued && quietMs > stallMs;
  const endMs = running ? nowMs : Date.parse(endedAt(metadata) ?? '');
  return {
    taskId: metadata.taskId,
    waveId: metadata.parentWave ?? null,
    model: metadata.model,
    modelInput: metadata.modelInput ?? null,
    role: metadata.role ?? null,
    seat: metadata.seat,
    status: metadata.status,
    messages: progress?.messagesReceived ?? 0,
    latestActivity: preview(progress?.stageLabel) ?? (running ? 'Starting' : 'Ended'),
    stage: progress?.stage ?? (running ? 'initializing' : 'complete'),
    phase: phaseOf(leg),
    latestPreview: preview(progress?.latestText),
    lastActivityAt,
    queued: queued || undefined,
    stalled,
    stalledForSeconds: stalled ? Math.floor(quietMs / 1000) : undefined,
    retries: progress?.retries ?? 0,
    durationMs: millisecondsUntil(metadata.createdAt, endMs - (metadata.pausedMs ?? 0)),
    usage: usageSoFar(leg),
    reason: running ? undefined : (metadata.reason ?? undefined),
    remedy: running ? undefined : metadata.remedy,
    truncated: metadata.truncated,
    fallback: metadata.fallback,
  };
}
