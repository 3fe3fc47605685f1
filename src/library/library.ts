// The launches as programs call them. A program, unlike a face, can pass anything.

import type { CouncilRun } from '../domain/documents/council/council-run.ts';
import type { WaveDocument } from '../domain/documents/runs/wave.ts';
import { badArgs, messageOf } from '../domain/errors.ts';
import { nearestNames } from '../domain/text/nearest.ts';
import * as resume from '../features/council/resume.ts';
import { runCouncil as startCouncil } from '../features/council/run-council.ts';
import * as fanout from '../features/fanout/run-fanout.ts';
import type { CouncilOptions, FanoutOptions, RunControls } from '../features/launch/options.ts';
import type { ReviewOptions } from '../features/review/options.ts';
import * as review from '../features/review/run-review.ts';
import { COUNCIL_NAMES, FANOUT_NAMES, RESUME_NAMES, REVIEW_NAMES } from './option-names.ts';

/** Passed over in silence, `dryRun` or a misspelt `maxCost` would spend money. */
function refuseUnknown(options: object, names: object): void {
  const [unknown] = Object.entries(options).find(([name, value]) => value !== undefined && !(name in names)) ?? [];
  if (unknown === undefined) return;
  const [nearest] = nearestNames(unknown, Object.keys(names));
  const hint = nearest ? `Did you mean ${nearest}?` : `The options are ${Object.keys(names).join(', ')}.`;
  throw badArgs(`There is no option "${unknown}".`, hint);
}

/** A callback is called from a timer or a transition, where an exception would end the process, or a paid run. */
function harmless<Value>(
  callback: ((value: Value) => void) | undefined,
  onError?: (text: string) => void,
): (value: Value) => void {
  let told = false;
  const tell = (error: unknown): void => {
    if (!told) onError?.(`Warning: a callback threw: ${messageOf(error)}. The run goes on.`);
    told = true;
  };
  // The executor runs at once, and catches both what is thrown and what an async callback rejects with.
  return (value) => void new Promise((resolve) => resolve(callback?.(value))).catch(tell);
}

function accepted<Options extends RunControls>(options: Options, names: Record<keyof Options, true>): Options {
  refuseUnknown(options, names);
  const onNotice = harmless(options.onNotice);
  const onEvent = harmless(options.onEvent, onNotice);
  return { ...options, onNotice, onEvent, onStarted: harmless(options.onStarted, onNotice) };
}

/**
 * Runs a council and resolves to its run.json; the verdict and the reports are in `options.outDir` of that document.
 * It rejects only before any call is made. After that, `status`, `exitCode` and `error` tell how the run ended.
 */
export async function runCouncil(options: CouncilOptions): Promise<CouncilRun> {
  return startCouncil(accepted(options, COUNCIL_NAMES), {});
}

/** Carries on a crashed, aborted or failed council without calling a finished leg again. A finished run is returned as it is. */
export async function resumeCouncil(options: resume.ResumeCouncilOptions): Promise<CouncilRun> {
  return resume.resumeCouncil(accepted(options, RESUME_NAMES));
}

/** Runs a council on a project's changes or files. Null when there is nothing to review, and then no model is called. */
export async function runReview(options: ReviewOptions): Promise<CouncilRun | null> {
  return review.runReview(accepted(options, REVIEW_NAMES));
}

/**
 * Sends one prompt to many models at once, and resolves to the wave with every answer in input order.
 * It rejects only before any call is made. After that, `status` and each leg's `error` tell what failed.
 */
export async function runFanout(options: FanoutOptions): Promise<WaveDocument> {
  return fanout.runFanout(accepted(options, FANOUT_NAMES));
}
