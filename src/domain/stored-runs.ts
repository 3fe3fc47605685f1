// Files written by amicus 4.x have fewer or more fields than ours. These fill in what readers rely on.
import type { CouncilRun } from './documents/council/council-run.ts';
import type { SessionMetadata, WaveMetadata } from './documents/runs/metadata.ts';
import type { Cost, Tokens, Usage } from './documents/spend/usage.ts';
import { sumTokens } from './usage.ts';

/** How much of a briefing a leg's or a wave's metadata keeps, and a list shows. */
export const BRIEFING_CHARS = 200;

export const CRASH_REASON = 'Its process ended before it finished.';

/** `crashedAt` is set when its process is gone, and `status` is then still `running`. */
export type StoredWave = WaveMetadata & { crashedAt?: string };

/** `crashedAt` is set when its process is gone, and `status` is then `error`. */
export type StoredCouncil = CouncilRun & { crashedAt?: string };

export interface StoredUsage {
  tokens?: Partial<Tokens> | null;
  cost?: Partial<Cost> | null;
}

export function storedStatus<Status extends string>(status: Status | undefined): Status {
  return (status === 'timed-out' ? 'timeout' : (status ?? 'error')) as Status;
}

export function statusOfWave({ crashedAt, status }: StoredWave): StoredWave['status'] | 'crashed' {
  return crashedAt ? 'crashed' : status;
}

export function storedUsage(usage: StoredUsage | null | undefined): Usage | undefined {
  if (!usage) return undefined;
  const amount = usage.cost?.amount ?? null;
  const source = amount === null ? 'unknown' : (usage.cost?.source ?? 'estimated');
  const cacheSaved = usage.cost?.cacheSaved;
  return {
    tokens: sumTokens([usage.tokens]),
    cost: { amount, currency: 'USD', source, ...(cacheSaved && { cacheSaved }) },
  };
}

export function storedSession(stored: Partial<SessionMetadata>, project: string, taskId: string): SessionMetadata {
  // Not a spread, which is much slower when fields follow it: a list reads thousands of these.
  return Object.assign({}, stored as SessionMetadata, {
    taskId,
    project: stored.project ?? project,
    model: stored.model ?? 'unknown',
    briefing: stored.briefing ?? '',
    mode: stored.mode ?? 'headless',
    agent: stored.agent ?? 'Build',
    thinking: stored.thinking ?? null,
    status: storedStatus(stored.status),
    usage: storedUsage(stored.usage),
  });
}

export function storedWave(stored: Partial<WaveMetadata>, project: string, taskId: string): WaveMetadata {
  return {
    ...(stored as WaveMetadata),
    taskId,
    project: stored.project ?? project,
    briefing: stored.briefing ?? '',
    mode: 'headless',
    agent: stored.agent ?? 'Plan',
    status: storedStatus(stored.status),
    legs: stored.legs ?? [],
    models: stored.models ?? [],
  };
}

export function storedCouncil(stored: Partial<CouncilRun>): CouncilRun {
  return {
    ...(stored as CouncilRun),
    status: storedStatus(stored.status),
    stages: stored.stages ?? [],
    bench: stored.bench ?? [],
    seats: stored.seats ?? [],
    usage: stored.usage ?? null,
    completedAt: stored.completedAt ?? null,
    exitCode: stored.exitCode ?? null,
    error: stored.error ?? null,
  };
}
