import { resolve } from 'node:path';
import type { CouncilPlan } from '../../domain/council/plan.ts';
import { AmicusError, messageOf } from '../../domain/errors.ts';
import { readReview } from '../../domain/replies/review.ts';
import { readUserText } from '../../store/files/user-file.ts';

function invalid(message: string): AmicusError {
  return new AmicusError(
    'COUNCIL_CLAUDE_REVIEW_INVALID',
    message,
    'Check the file with amicus council validate <file>.',
  );
}

function readText(file: string): string {
  try {
    return readUserText(file, 'The Claude review');
  } catch (error) {
    throw invalid(messageOf(error));
  }
}

export function readClaudeReview(file: string): CouncilPlan['claudeReview'] {
  const reading = readReview(readText(resolve(file)));
  if (reading.ok) return { prose: reading.prose, ...reading.value };
  const problems = reading.errors.slice(0, 3).map(({ code, detail }) => `${code}: ${detail}`);
  throw invalid(`The Claude review ${file} is not in the findings format. ${problems.join(' ')}`);
}
