import { badArgs } from '../../domain/errors.ts';
import { type OptionName, option } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';
import type { CouncilOptions } from '../launch/options.ts';

/** What only a review can use, and why. */
const REVIEW_ONLY = {
  claudeReviewFile: 'a review is not an answer',
  failOn: 'a task has no gate',
  quick: 'a quick run has no chair to give the answer',
} satisfies Partial<Record<OptionName, string>>;

/** The intent as it is stored. */
export function intentOf(options: CouncilOptions): 'task' | undefined {
  if (options.intent !== 'task') return undefined;
  for (const name of Object.keys(REVIEW_ONLY) as (keyof typeof REVIEW_ONLY)[]) {
    if (!options[name]) continue;
    throw badArgs(
      phrase`${option(name)} is only for reviews: ${REVIEW_ONLY[name]}.`,
      options.pack === undefined ? 'Leave it out.' : `Leave it out, and out of the pack ${options.pack}.`,
    );
  }
  return 'task';
}
