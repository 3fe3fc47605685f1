// The launches as programs call them.

import type { CouncilRun } from '../domain/documents/council/council-run.ts';
import type { WaveDocument } from '../domain/documents/runs/wave.ts';
import { badArgs } from '../domain/errors.ts';
import * as resume from '../features/council/resume.ts';
import { runCouncil as startCouncil } from '../features/council/run-council.ts';
import * as fanout from '../features/fanout/run-fanout.ts';
import type { CouncilOptions, FanoutOptions } from '../features/launch/options.ts';
import type { ReviewOptions } from '../features/review/options.ts';
import * as review from '../features/review/run-review.ts';
import { call } from './call.ts';

/**
 * Runs a council and resolves to its run.json; the verdict and the reports are in `options.outDir` of that document.
 * It rejects only before any call is made. After that, `status`, `exitCode` and `error` tell how the run ended.
 */
export async function runCouncil(options: CouncilOptions): Promise<CouncilRun> {
  return call('council', options, (checked) => startCouncil(checked, {}));
}

/** Carries on a crashed, aborted or failed council without calling a finished leg again. A finished run is returned as it is. */
export async function resumeCouncil(options: resume.ResumeCouncilOptions): Promise<CouncilRun> {
  if (typeof options?.run !== 'string') throw badArgs('No run is named.', "Give a council's id or directory as run.");
  return call('councilResume', options, resume.resumeCouncil, ['run']);
}

/** Runs a council on a project's changes or files. Null when there is nothing to review, and then no model is called. */
export async function runReview(options: ReviewOptions): Promise<CouncilRun | null> {
  return call('review', options, review.runReview);
}

/**
 * Sends one prompt to many models at once, and resolves to the wave with every answer in input order.
 * It rejects only before any call is made. After that, `status` and each leg's `error` tell what failed.
 */
export async function runFanout(options: FanoutOptions): Promise<WaveDocument> {
  return call('fanout', options, fanout.runFanout);
}
