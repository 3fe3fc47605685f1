import type { ReviewSkipped } from '../../domain/documents/council/review-skipped.ts';
import type { FileCoverage } from '../../domain/documents/scoring/coverage.ts';
import { badArgs } from '../../domain/errors.ts';
import { listFiles } from '../../domain/material/coverage.ts';
import { plural } from '../../domain/text/plain.ts';
import type { PartsQuestion } from '../../features/launch/options.ts';
import type { ReviewOptions } from '../../features/review/options.ts';
import { planReview } from '../../features/review/run-review.ts';
import { targetOptionsIn } from '../../features/review/target.ts';
import { presentCouncil } from '../council/council.ts';
import type { CouncilFlags } from '../launch/display-flags.ts';
import { canAsk } from '../onboarding/terminal.ts';
import { printNotice, printResult } from '../output.ts';

function nothingToReview(options: ReviewOptions, coverage: FileCoverage[]): ReviewSkipped {
  const isDefault = targetOptionsIn(options).length === 0 && !options.paths?.length;
  const message =
    coverage.length > 0
      ? `Nothing to review, as each file is excluded: ${listFiles(coverage)}.`
      : `Nothing to review.${isDefault ? ' For work that is committed, pass --base <ref>.' : ''}`;
  return { schemaVersion: 2, type: 'review-skipped', message, coverage };
}

export async function review(options: ReviewOptions, flags: CouncilFlags): Promise<number> {
  if (options.diffFile === '-' && process.stdin.isTTY) {
    throw badArgs('--diff - reads standard input, and nothing is piped in.', 'Try: git diff | amicus review --diff -');
  }
  const onSkipped = (coverage: FileCoverage[]): void =>
    printResult(nothingToReview(options, coverage), flags.json, ({ message }) => message);
  const askForBench = async (): Promise<{ models: string[]; chair?: string }> =>
    (await import('../onboarding/first-run.ts')).askForBench();
  const given = { ...options, onNotice: printNotice };
  const pull =
    options.pr === undefined
      ? undefined
      : await (await import('../../features/pull-request/review-pull.ts')).openNamedPull(options.pr, given);
  const prepared = await planReview(given, { ...pull?.context, onSkipped }, askForBench);
  if (!prepared) return 0;
  if (flags['dry-run']) for (const path of prepared.paths) printNotice(`Would send ${JSON.stringify(path)}`);
  else if (!flags.json && !flags.quiet && prepared.paths.length > 0)
    printNotice(`Reviewing ${plural(prepared.paths.length, 'file')}.`);
  const askForAllParts = async (question: PartsQuestion): Promise<boolean> =>
    canAsk() && (await import('./ask-parts.ts')).askForAllParts(question);
  return presentCouncil(prepared.council, { ...prepared.extras, askForAllParts }, flags, pull?.afterRun);
}
