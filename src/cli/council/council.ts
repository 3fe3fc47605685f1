import type { CouncilRun } from '../../domain/documents/council/council-run.ts';
import { AmicusError, badArgs } from '../../domain/errors.ts';
import { formatCost } from '../../domain/text/format.ts';
import type { ResumeCouncilOptions } from '../../features/council/resume.ts';
import { hasFiles, runCouncil } from '../../features/council/run-council.ts';
import type { CouncilExtras, CouncilOptions } from '../../features/launch/options.ts';
import type { ProveOptions } from '../../features/proof/prove-issues.ts';
import type { CouncilFlags, ProgressFlags } from '../launch/display-flags.ts';
import { withLiveProgress } from '../launch/live.ts';
import { print, printJson, printNotice, printResult } from '../output.ts';

/** By then the first calls are sent, and there is time to spare while the models think. */
const LOAD_SUMMARY_AFTER_MS = 500;

async function loadSummary(): Promise<(run: CouncilRun) => string> {
  const [{ describeCouncil }, { verdictOfRun }] = await Promise.all([
    import('./summary.ts'),
    import('../../features/council/verdict.ts'),
  ]);
  return (run) => describeCouncil(run, verdictOfRun(run));
}

async function presentRun(run: CouncilRun, { json }: CouncilFlags): Promise<number> {
  if (run.error) {
    if (!json) {
      const files = hasFiles(run) ? ` Files: ${run.options.outDir}` : '';
      printNotice(`Council ${run.runId} failed. Cost: ${formatCost(run.usage?.cost)}.${files}`);
    }
    throw new AmicusError(run.error.code, run.error.message, run.error.hint);
  }
  if (json) printJson(run);
  else print((await loadSummary())(run));
  return run.exitCode ?? 1;
}

/** Runs a council, or estimates it under `--dry-run`, and prints the result. Resolves to the exit code. */
export async function presentCouncil(
  options: CouncilOptions,
  extras: CouncilExtras,
  flags: CouncilFlags,
  afterRun?: (run: CouncilRun) => Promise<void>,
): Promise<number> {
  if (flags['dry-run']) {
    const [{ estimateCouncil }, { describeEstimate }] = await Promise.all([
      import('../../features/council/estimate.ts'),
      import('./estimate.ts'),
    ]);
    printResult(await estimateCouncil(options, extras), flags.json, describeEstimate);
    return 0;
  }
  if (!flags.json) setTimeout(() => loadSummary().catch(() => {}), LOAD_SUMMARY_AFTER_MS).unref();
  const run = await withLiveProgress(flags, (controls) => runCouncil({ ...options, ...controls }, extras));
  const exitCode = await presentRun(run, flags);
  await afterRun?.(run);
  return exitCode;
}

export function councilRun(options: CouncilOptions, flags: CouncilFlags): Promise<number> {
  if (options.prompt !== undefined) {
    throw badArgs(
      'A council does not take an inline --prompt.',
      'Pass --prompt-file <file>, or pipe the briefing to --prompt-file -.',
    );
  }
  return presentCouncil(options, {}, flags);
}

export async function councilResume(options: ResumeCouncilOptions, flags: ProgressFlags): Promise<number> {
  const { resumeCouncil } = await import('../../features/council/resume.ts');
  return presentRun(await withLiveProgress(flags, (controls) => resumeCouncil({ ...options, ...controls })), flags);
}

export async function prove(options: ProveOptions, flags: ProgressFlags): Promise<number> {
  const { proveIssues } = await import('../../features/proof/prove-issues.ts');
  return presentRun(await withLiveProgress(flags, (controls) => proveIssues({ ...options, ...controls })), flags);
}
