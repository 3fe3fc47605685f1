import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { messageOf } from '../domain/errors.ts';
import { paragraphs, shorten } from '../domain/text/plain.ts';
import { version } from '../features/about.ts';
import { describeResult } from '../features/pull-request/describe-result.ts';
import type { GitHub } from '../features/pull-request/github.ts';
import { type Result, type Reviewed, titleOf } from '../features/pull-request/outcome.ts';
import type { PullRequest } from '../features/pull-request/pull-diff.ts';
import { renderMarkdown } from '../features/report/markdown.ts';
import { renderSarif } from '../features/report/sarif.ts';
import { issueViews } from '../features/report/view/issues.ts';
import { explainGate } from '../features/report/view/outcome.ts';
import { addSummary, annotate, setOutputs, warn } from './runner.ts';

/** GitHub drops a summary of over 1 MiB whole. */
const MAX_SUMMARY_BYTES = 1_000_000;
const MAX_ANNOTATION_CHARS = 4000;

interface SarifLog {
  runs: {
    automationDetails?: object;
    results: { locations: { physicalLocation?: object }[]; properties: { evidence: string } }[];
  }[];
}

function annotateIssues({ verdict }: Reviewed, gated: boolean): void {
  for (const issue of issueViews(verdict).filter(({ recommended }) => recommended)) {
    const { severity, support, claim, rationale, evidence, place } = issue;
    const level = issue.blocking && gated ? 'error' : ['blocker', 'major'].includes(severity) ? 'warning' : 'notice';
    // Only a checked quote puts an annotation on a line: a model's own word for the place may be wrong.
    const message = paragraphs(claim, !evidence.path && place && `At ${place}`, rationale);
    const where = { title: `Council: ${severity} (${support})`, file: evidence.path, line: evidence.line };
    annotate(level, shorten(message, MAX_ANNOTATION_CHARS), where);
  }
}

function saveSarif({ verdict, runDir }: Reviewed): string {
  const file = join(runDir, 'report.sarif');
  writeFileSync(file, renderSarif(verdict, version()));
  return file;
}

function summaryOf(result: Result): string {
  const report = 'verdict' in result ? renderMarkdown(result.verdict) : undefined;
  return report && Buffer.byteLength(report) <= MAX_SUMMARY_BYTES ? report : describeResult(result);
}

/** Annotations, the job summary and the step's outputs. */
export function publishToRunner(result: Result, gated: boolean, failed: boolean): void {
  const reviewed = 'verdict' in result ? result : undefined;
  // First, because a step shows only its first ten annotations of each level.
  const reason = 'verdict' in result ? explainGate(result.verdict.gate) : result.reason;
  annotate(failed ? 'error' : 'notice', reason, { title: titleOf(result) });
  if (reviewed) annotateIssues(reviewed, gated);
  addSummary(summaryOf(result));
  setOutputs({
    outcome: result.outcome,
    verdict: reviewed?.verdict.overallVerdict ?? undefined,
    run_id: result.runId,
    run_dir: result.runDir,
    sarif_file: reviewed && saveSarif(reviewed),
  });
}

/** The verdict is paid for and stands, so a refusal is a warning. */
export async function uploadSarif(
  github: GitHub,
  pull: PullRequest,
  jobId: string,
  { verdict }: Reviewed,
): Promise<void> {
  const log: SarifLog = JSON.parse(renderSarif(verdict, version()));
  // Code scanning rejects the whole log if one result has no file, and a model's own word for the place may be wrong.
  for (const run of log.runs) {
    run.results = run.results.filter(
      ({ locations, properties }) => locations[0]?.physicalLocation && properties.evidence === 'verified',
    );
    // An upload replaces the earlier ones of its category, so each job has its own.
    run.automationDetails = { id: `amicus/${jobId}/` };
  }
  const upload = github.json('POST', `${github.repository}/code-scanning/sarifs`, {
    commit_sha: pull.headSha,
    ref: `refs/pull/${pull.number}/head`,
    sarif: gzipSync(JSON.stringify(log)).toString('base64'),
  });
  const remedy =
    'The job needs the permission security-events: write, and the repository code scanning; or set upload_sarif: false.';
  await upload.catch((error: unknown) => warn('The SARIF log was not uploaded', `${messageOf(error)}\n${remedy}`));
}
