import type { LiveDocument } from '../../domain/documents/runs/live.ts';
import { locate, pause, type RunReference, statusAt } from './status.ts';

const POLL_MS = 200;

export interface WaitOptions extends RunReference {
  /** With none, it waits for as long as the run's process lives. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

export type WaitResult = LiveDocument & { timedOut: boolean; waitedMs: number; hint?: string };

/** Resolves when the run has ended or its process is gone. Running out of time is no error. */
export async function waitForRun(options: WaitOptions): Promise<WaitResult> {
  const { timeoutMs = Number.POSITIVE_INFINITY, signal } = options;
  const location = locate(options);
  const startMs = Date.now();
  for (;;) {
    const document = statusAt(location);
    const waitedMs = Date.now() - startMs;
    if (document.status !== 'running') return { ...document, timedOut: false, waitedMs };
    if (waitedMs >= timeoutMs || signal?.aborted) {
      return { ...document, timedOut: true, waitedMs, hint: 'It is still running. Wait again, or abort it.' };
    }
    await pause(Math.min(POLL_MS, timeoutMs - waitedMs), signal);
  }
}
