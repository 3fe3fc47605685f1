import { dirname } from 'node:path';
import type { CouncilRun } from '../../domain/documents/council/council-run.ts';
import type { WaveDocument } from '../../domain/documents/runs/wave.ts';
import { eventsPath } from '../../store/runs/results.ts';
import type { BenchOptions, RunControls } from './options.ts';

/** Runs the `onComplete` command, if there is one. */
export async function completeRun(
  { onComplete, onNotice }: Pick<BenchOptions, 'onComplete'> & RunControls,
  { type, status, exitCode, usage }: CouncilRun | WaveDocument,
  place: { taskId: string; project: string; resultFile: string },
): Promise<void> {
  if (!onComplete) return;
  const { runCompletionHook } = await import('../../actors/hook.ts');
  const eventsFile = eventsPath(dirname(place.resultFile));
  const run = { ...place, eventsFile, type, status, exitCode: exitCode ?? 1, cost: usage?.cost };
  await runCompletionHook(onComplete, run, onNotice);
}
