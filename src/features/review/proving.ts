// What a review hands to its council so that issues can be proved, in this run or later.
import type { FileCoverage } from '../../domain/documents/scoring/coverage.ts';
import { badArgs } from '../../domain/errors.ts';
import { filesWith } from '../../domain/material/coverage.ts';
import { option } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';
import { proofTimeoutMs } from '../../domain/proof/settings.ts';
import { recordReviewedCode } from '../../store/copy/reviewed-code.ts';
import type { CouncilExtras } from '../launch/options.ts';
import type { ReviewOptions } from './options.ts';
import type { Source } from './sources.ts';

/** `options` are the caller's own, without those of a pack or of the team. */
export async function provingExtras(
  { state }: Source,
  coverage: readonly FileCoverage[],
  options: ReviewOptions,
): Promise<Pick<CouncilExtras, 'reviewedCode' | 'proof'>> {
  const paths = filesWith('reviewed', coverage).map(({ path }) => path);
  if (!options.prove) {
    if (options.proofTimeoutSeconds !== undefined) {
      throw badArgs(
        phrase`${option('proofTimeoutSeconds')} limits a proof, and none is asked for.`,
        phrase`Add ${option('prove', true)}.`,
      );
    }
    // A review that cannot be proved later is still a review.
    return { reviewedCode: await (state && recordReviewedCode(state, paths).catch(() => undefined)) };
  }
  if (!state) {
    const hint = phrase`Apply the diff and review the working tree, or name commits with ${option('base')} or ${option('commit')}.`;
    throw badArgs('A diff has no code to run, so its issues cannot be proved.', hint);
  }
  const proof = { choosesIssues: true, named: [], timeoutMs: proofTimeoutMs(options) };
  return { reviewedCode: await recordReviewedCode(state, paths), proof };
}
