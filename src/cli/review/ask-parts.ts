import { confirm } from '@clack/prompts';
import { formatCost } from '../../domain/text/format.ts';
import type { PartsQuestion } from '../../features/launch/options.ts';
import { answerTo, ON_STDERR } from '../onboarding/prompts.ts';

export function askForAllParts({ parts, unasked, estimateUsd }: PartsQuestion): Promise<boolean> {
  const cost = formatCost({ amount: estimateUsd, source: 'estimated' });
  const message = `This needs ${parts} parts (estimate: ${cost}). Review them all? No reviews the first ${unasked}.`;
  return answerTo(confirm({ message, initialValue: false, ...ON_STDERR }));
}
