import { join } from 'node:path';
import type { CouncilRun } from '../../domain/documents/council/council-run.ts';
import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { readJsonIfPresent } from '../../store/files/read.ts';

/** Undefined for a run that ended before its verdict, even if it was resumed and has one from before. */
export function verdictOfRun(run: CouncilRun): Verdict | undefined {
  if (run.status === 'aborted') return undefined;
  return readJsonIfPresent<Verdict>(join(run.options.outDir, 'verdict.json'));
}
