import type { Gate } from '../documents/scoring/gate.ts';

/** The chair's verdict, unless it approves of a run that the gate did not pass. Undefined when there is neither. */
export function headlineOf(chairVerdict: string | null | undefined, gate: string | undefined): string | undefined {
  const instead: Partial<Record<string, string>> = {
    fail: 'Fix the blocking issues',
    inconclusive: 'Not fully checked',
  } satisfies Partial<Record<Gate['status'], string>>;
  return chairVerdict && chairVerdict !== 'Ship it' ? chairVerdict : (instead[gate ?? ''] ?? chairVerdict ?? undefined);
}
