import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { badArgs, spelledError, toAmicusError } from '../domain/errors.ts';
import { spellAsField } from '../domain/options/options.ts';
import { runCouncil } from '../features/council/run-council.ts';
import { withInterrupt } from '../features/launch/interrupt.ts';
import { GitHub } from '../features/pull-request/github.ts';
import { couldNotRun, type NotReviewed, type Result, resultOfRun } from '../features/pull-request/outcome.ts';
import type { PullRequest } from '../features/pull-request/pull-diff.ts';
import { PullReview } from '../features/pull-request/pull-review.ts';
import { answerComment } from '../features/pull-request/rerun.ts';
import type { ReviewOptions } from '../features/review/options.ts';
import type { ReviewContext } from '../features/review/prepare.ts';
import { planReview } from '../features/review/run-review.ts';
import { setupStatus } from '../features/setup/status.ts';
import { connection, type Inputs, jobName, REVIEW_INPUTS, readEvent, readInputs } from './inputs.ts';
import { publishToRunner, uploadSarif } from './publish.ts';
import { say, warn, workflowRun } from './runner.ts';

const NO_KEY =
  'No provider key is set. Pull requests from forks and from Dependabot get no secrets; otherwise, give this step ' +
  'a key, such as OPENROUTER_API_KEY, under env.';

const skipped = (reason: string): NotReviewed => ({ outcome: 'skipped', reason });

function failedWith(error: unknown): NotReviewed {
  return couldNotRun(spelledError(toAmicusError(error), spellAsField(REVIEW_INPUTS)));
}

function refuseWithoutBench(): never {
  throw badArgs('The input models is not set.', 'Name two or more, as in models: gpt,gemini,deepseek');
}

async function reviewChange(options: ReviewOptions, context: ReviewContext): Promise<Result> {
  // An empty project, so that nothing in the workspace is read even if the workflow checked the pull request out.
  const project = mkdtempSync(join(process.env.RUNNER_TEMP || tmpdir(), 'amicus-'));
  const notices: string[] = [];
  const onNotice = (text: string): void => {
    notices.push(text);
    say(text);
  };
  const given: ReviewOptions = { ...options, project, outDir: join(project, 'council'), onNotice, face: 'action' };
  const planned = await planReview(given, context, refuseWithoutBench);
  if (!planned) return skipped(['Nothing to review.', ...notices].join(' '));
  return resultOfRun(await withInterrupt((signal) => runCouncil({ ...planned.council, signal }, planned.extras)));
}

/** The codes of `amicus review`, but a run that lost a seat and still passed the gate does not fail the job. */
function finish(result: Result, gated = false): number {
  const { outcome } = result;
  const gateCode = outcome === 'rejected' ? 3 : outcome === 'inconclusive' ? 2 : 0;
  const exitCode = outcome === 'could-not-run' ? 1 : gated ? gateCode : 0;
  publishToRunner(result, gated, exitCode !== 0);
  return exitCode;
}

async function reviewPull(github: GitHub, pull: PullRequest): Promise<number> {
  const job = { github, pull, name: jobName(), workflowRun: workflowRun(), onNotice: say, onWarning: warn };
  const review = new PullReview(job);
  let inputs: Inputs | undefined;
  let result: Result;
  try {
    inputs = readInputs();
    const context = await review.open();
    if (!context) return finish(skipped('A newer push has replaced this commit.'));
    result = await reviewChange(inputs.review, context);
  } catch (error) {
    result = failedWith(error);
  }
  const exitCode = finish(result, inputs?.gated);
  const isCurrent = await review.publish(result);
  if (isCurrent && 'verdict' in result && inputs?.uploadSarif) await uploadSarif(github, pull, review.id, result);
  return exitCode;
}

/** Resolves to the exit code. */
export async function runAction(): Promise<number> {
  const { number, headSha, comment } = readEvent();
  if (number === undefined) return finish(skipped('This workflow run is not for a pull request.'));
  const github = new GitHub({ ...connection(), onNotice: say });
  try {
    const answer = comment && (await answerComment(github, number, comment));
    if (headSha === undefined || !(await setupStatus()).configured) return finish(skipped(answer ?? NO_KEY));
    if (answer) say(answer);
  } catch (error) {
    return finish(failedWith(error));
  }
  return reviewPull(github, { number, headSha });
}
