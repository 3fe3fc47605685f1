import { isCancel } from '@clack/prompts';
import { Cancelled } from '../cancelled.ts';

/** Questions go to stderr, since stdout holds results only. */
export const ON_STDERR = { output: process.stderr };

/** The answer to a question, unless the user pressed Ctrl-C or Escape. */
export async function answerTo<Answer>(question: Promise<Answer>): Promise<Exclude<Answer, symbol>> {
  const answer = await question;
  if (isCancel(answer)) throw new Cancelled();
  return answer as Exclude<Answer, symbol>;
}
