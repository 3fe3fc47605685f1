import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { spelledError, toAmicusError } from '../domain/errors.ts';
import { spellAsField } from '../domain/options/options.ts';
import { withInterrupt } from '../features/launch/interrupt.ts';
import type { ReviewOptions } from '../features/review/options.ts';
import { runReview } from '../features/review/run-review.ts';
import { loadVerdict } from '../features/scoring/verdict.ts';
import { setupStatus } from '../features/setup/status.ts';
import { putComment } from './comment.ts';
import { describeResult } from './describe.ts';
import { GitHub } from './github.ts';
import { githubToken, type Inputs, type PullRequest, pullRequestOfEvent, REVIEW_INPUTS, readInputs } from './inputs.ts';
import { exitCodeOf, GATE_OUTCOMES, type NotReviewed, type Result } from './outcome.ts';
import { publishToRunner, uploadSarif, warnOnFailure } from './publish.ts';
import { isReplaced, pullDiff } from './pull-diff.ts';
import { say } from './runner.ts';

const NO_KEY =
  'No provider key is set. Pull requests from forks and from Dependabot get no secrets; otherwise, give this step ' +
  'a key, such as OPENROUTER_API_KEY, under env.';

function couldNotRun({ message, hint }: { message: string; hint?: string | null }): NotReviewed {
  return { outcome: 'could-not-run', reason: [message, hint].filter(Boolean).join(' ') };
}

async function reviewDiff(diff: Uint8Array, options: ReviewOptions): Promise<Result> {
  // An empty project, so that nothing in the workspace is read even if the workflow checked the pull request out.
  const project = mkdtempSync(join(process.env.RUNNER_TEMP || tmpdir(), 'amicus-'));
  const runDir = join(project, 'council');
  const notices: string[] = [];
  const onNotice = (text: string): void => {
    notices.push(text);
    say(text);
  };
  const run = await withInterrupt((signal) =>
    runReview({ ...options, project, outDir: runDir, signal, onNotice, face: 'action' }, { fetched: { diff } }),
  );
  if (!run) return { outcome: 'skipped', reason: ['Nothing to review.', ...notices].join(' ') };
  const { runId, status, error } = run;
  if (status === 'error' || status === 'aborted') {
    return { ...couldNotRun(error ?? { message: 'The run was cancelled.' }), runId, runDir };
  }
  const verdict = loadVerdict(join(runDir, 'verdict.json'));
  return { outcome: GATE_OUTCOMES[verdict.gate.status], verdict, runId, runDir };
}

function finish(result: Result, inputs?: Inputs): number {
  const gated = inputs?.review.failOn !== undefined;
  const exitCode = exitCodeOf(result, gated);
  publishToRunner(result, gated, exitCode !== 0);
  return exitCode;
}

async function publishToGitHub(github: GitHub, pull: PullRequest, result: Result, inputs?: Inputs): Promise<void> {
  // A newer commit's review may have ended first, and its comment must stand.
  if (await isReplaced(github, pull).catch(() => false)) {
    say('A newer push has replaced this commit, so no comment or SARIF is posted.');
    return;
  }
  await warnOnFailure(
    putComment(github, pull.number, describeResult(result, pull), result.outcome === 'skipped'),
    'The comment was not posted',
    'The job needs the permission pull-requests: write.',
  );
  if (!('verdict' in result && inputs?.uploadSarif)) return;
  await warnOnFailure(
    uploadSarif(github, pull, result),
    'The SARIF log was not uploaded',
    'The job needs the permission security-events: write, and the repository code scanning; or set upload_sarif: false.',
  );
}

/** Resolves to the exit code. */
export async function runAction(): Promise<number> {
  const pull = pullRequestOfEvent();
  if (!pull) return finish({ outcome: 'skipped', reason: 'This workflow run is not for a pull request.' });
  const github = new GitHub(githubToken());
  let inputs: Inputs | undefined;
  let result: Result;
  try {
    if (!(await setupStatus()).configured) return finish({ outcome: 'skipped', reason: NO_KEY });
    inputs = readInputs();
    const diff = await pullDiff(github, pull);
    if (diff === null) return finish({ outcome: 'skipped', reason: 'A newer push has replaced this commit.' });
    result = await reviewDiff(diff, inputs.review);
  } catch (error) {
    result = couldNotRun(spelledError(toAmicusError(error), spellAsField(REVIEW_INPUTS)));
  }
  const exitCode = finish(result, inputs);
  await publishToGitHub(github, pull, result, inputs);
  return exitCode;
}
