import type { SessionMetadata } from './documents/runs/metadata.ts';

/** The last event of each type of run. */
export const TERMINAL_EVENTS = { run: 'leg-terminal', wave: 'wave-terminal', 'council-run': 'run-terminal' } as const;

/** As a shell reports Ctrl-C, and any other stop as SIGTERM. */
export function abortExitCode(signal: AbortSignal | undefined): number {
  return signal?.reason === 'SIGINT' ? 130 : 143;
}

export function endedAt({ status, completedAt, abortedAt, crashedAt }: SessionMetadata): string | null {
  return status === 'running' ? null : (completedAt ?? abortedAt ?? crashedAt ?? null);
}
