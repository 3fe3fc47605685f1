import type { Verdict } from '../domain/documents/scoring/verdict.ts';

export interface Reviewed {
  outcome: 'passed' | 'rejected' | 'inconclusive';
  verdict: Verdict;
  runId: string;
  runDir: string;
}

export interface NotReviewed {
  outcome: 'skipped' | 'could-not-run';
  reason: string;
  runId?: string;
  runDir?: string;
}

export type Result = Reviewed | NotReviewed;

export const GATE_OUTCOMES = { pass: 'passed', fail: 'rejected', inconclusive: 'inconclusive' } as const;

export function titleOf({ outcome }: Result): string {
  return `Council review: ${outcome.replaceAll('-', ' ')}`;
}

/** The codes of `amicus review`, but a run that lost a seat and still passed the gate does not fail the job. */
export function exitCodeOf({ outcome }: Result, gated: boolean): number {
  if (outcome === 'could-not-run') return 1;
  if (!gated) return 0;
  return outcome === 'rejected' ? 3 : outcome === 'inconclusive' ? 2 : 0;
}
