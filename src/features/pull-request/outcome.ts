import { join } from 'node:path';
import type { CouncilRun } from '../../domain/documents/council/council-run.ts';
import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { loadVerdict } from '../scoring/verdict.ts';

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

const GATE_OUTCOMES = { pass: 'passed', fail: 'rejected', inconclusive: 'inconclusive' } as const;

export function titleOf({ outcome }: Result): string {
  return `Council review: ${outcome.replaceAll('-', ' ')}`;
}

export function couldNotRun({ message, hint }: { message: string; hint?: string | null }): NotReviewed {
  return { outcome: 'could-not-run', reason: [message, hint].filter(Boolean).join(' ') };
}

export function resultOfRun({ runId, status, error, options: { outDir: runDir } }: CouncilRun): Result {
  if (status === 'error' || status === 'aborted') {
    return { ...couldNotRun(error ?? { message: 'The run was cancelled.' }), runId, runDir };
  }
  const verdict = loadVerdict(join(runDir, 'verdict.json'));
  return { outcome: GATE_OUTCOMES[verdict.gate.status], verdict, runId, runDir };
}
