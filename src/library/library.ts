// The library's functions, and the types of what they take and give.

import type { CouncilEstimate } from '../domain/documents/council/council-estimate.ts';
import type { CouncilRun } from '../domain/documents/council/council-run.ts';
import type { WaveDocument } from '../domain/documents/runs/wave.ts';
import type { Verdict } from '../domain/documents/scoring/verdict.ts';
import { badArgs } from '../domain/errors.ts';
import { fieldsOf } from '../domain/json.ts';
import { checkValue } from '../domain/options/check.ts';
import type { OptionsOf } from '../domain/options/options.ts';
import { runAsk } from '../features/ask/run-ask.ts';
import * as estimate from '../features/council/estimate.ts';
import * as resume from '../features/council/resume.ts';
import * as council from '../features/council/run-council.ts';
import { verdictOfRun } from '../features/council/verdict.ts';
import * as fanout from '../features/fanout/run-fanout.ts';
import type { RunControls } from '../features/launch/options.ts';
import type { NamedPull } from '../features/pull-request/review-pull.ts';
import { REPORT_FORMATS, type ReportFormat, renderVerdict } from '../features/report/render-report.ts';
import * as review from '../features/review/run-review.ts';
import { type DecideOptions, decideIssue } from '../features/scoring/decide-issue.ts';
import { parseVerdict } from '../features/scoring/parse.ts';
import { call } from './call.ts';
import type { RunEvent } from './events.ts';

export interface Controls extends Omit<RunControls, 'onEvent' | 'face'> {
  /** Called with each line of events.jsonl. */
  onEvent?(event: RunEvent): void;
}

export interface CouncilOptions extends OptionsOf<'council'>, Controls {}

/** With no `paths`, `staged`, `base` or diff, a review covers uncommitted work, untracked files included. */
export interface ReviewOptions extends OptionsOf<'review'>, Controls {}

export interface AskOptions extends OptionsOf<'ask'>, Controls {
  question: string;
}

export interface ResumeCouncilOptions extends OptionsOf<'councilResume'>, Controls {
  /** The run's id, or its directory. */
  run: string;
}

export interface FanoutOptions extends OptionsOf<'fanout'>, Controls {}

/** A council's run.json, with its verdict.json. */
export type CouncilResult = CouncilRun & {
  /** The issues, the gate and the chair's summary. Null when the run ended before it had a verdict. */
  verdict: Verdict | null;
};

export function withVerdict(run: CouncilRun): CouncilResult {
  return { ...run, verdict: verdictOfRun(run) ?? null };
}

/**
 * Has several models review a briefing and judge each other's findings. It rejects only before any call is made.
 * After that, `status`, `exitCode` and `error` tell how the run ended.
 */
export async function runCouncil(options: CouncilOptions): Promise<CouncilResult> {
  return withVerdict(await call('council', options, (checked) => council.runCouncil(checked, {})));
}

async function pullNamedIn(options: ReviewOptions): Promise<NamedPull | undefined> {
  if (options.pr === undefined) return undefined;
  return (await import('../features/pull-request/review-pull.ts')).openNamedPull(options.pr, options);
}

/** Runs a council on a project's changes or files. Null when there is nothing to review, and then no model is called. */
export async function runReview(options: ReviewOptions): Promise<CouncilResult | null> {
  const run = await call('review', options, async (checked) => {
    const pull = await pullNamedIn(checked);
    const ended = await review.runReview(checked, pull?.context);
    if (ended) await pull?.afterRun(ended);
    return ended;
  });
  return run && withVerdict(run);
}

/** Asks one model alone, and resolves to a wave of one leg. */
export function askCouncil(options: AskOptions & { model: string }): Promise<WaveDocument>;
/** Asks a council a question, or with `about` follows up an earlier one. The answer is `verdict.synthesis`. */
export function askCouncil(options: AskOptions): Promise<CouncilResult>;
export async function askCouncil(options: AskOptions): Promise<CouncilResult | WaveDocument> {
  const result = await call('ask', options, runAsk);
  return result.type === 'council-run' ? withVerdict(result) : result;
}

/** Makes the calls that a council still lacks, and repeats none. A run that lacks none is returned as it is. */
export async function resumeCouncil(options: ResumeCouncilOptions): Promise<CouncilResult> {
  if (typeof options?.run !== 'string') throw badArgs('No run is named.', "Give a council's id or directory as run.");
  return withVerdict(await call('councilResume', options, resume.resumeCouncil, ['run']));
}

/**
 * Sends one prompt to many models at once, and resolves to the wave with every answer in input order.
 * It rejects only before any call is made. After that, `status` and each leg's `error` tell what failed.
 */
export async function runFanout(options: FanoutOptions): Promise<WaveDocument> {
  return call('fanout', options, fanout.runFanout);
}

/** The seats, routes and likely cost of `runCouncil` with these options. It makes the same checks, and calls no model. */
export async function estimateCouncil(options: CouncilOptions): Promise<CouncilEstimate> {
  return call('council', options, (checked) => estimate.estimateCouncil(checked));
}

/** The same for `runReview`, with the `files` that it would send. Null when there is nothing to review. */
export async function estimateReview(options: ReviewOptions): Promise<(CouncilEstimate & { files: string[] }) | null> {
  return call('review', options, async (checked) =>
    review.estimateReview(checked, (await pullNamedIn(checked))?.context),
  );
}

/**
 * Records a decision on one issue of a finished run, and resolves to the run's verdict with it. A denial in a review
 * is written to .amicus/dismissed.jsonl, and later reviews dismiss the issue until its code changes.
 */
export async function decide(options: DecideOptions): Promise<Verdict> {
  const { run, issue, reason = '', project = '' } = fieldsOf(options);
  if ([run, issue, reason, project].some((value) => typeof value !== 'string')) {
    throw badArgs(
      'run, issue, reason and project are text.',
      "Call it as in decide({ run, issue: 'issue-1', decision: 'deny' }).",
    );
  }
  return (await decideIssue(options)).verdict;
}

/** The report of a verdict, as Markdown, one self-contained HTML page, SARIF, GitLab Code Quality or rdjson. */
export async function renderReport(verdict: Verdict, format: ReportFormat = 'md'): Promise<string> {
  const chosen = checkValue({ type: 'string', choices: REPORT_FORMATS }, format, 'The format') as ReportFormat;
  return renderVerdict(parseVerdict(verdict, 'The verdict'), chosen);
}
