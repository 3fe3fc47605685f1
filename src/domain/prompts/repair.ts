import type { ReplyError } from '../replies/reading.ts';
import { oneLine, paragraphs, shorten } from '../text/plain.ts';
import { DATA_RULE, section } from './data.ts';

function listed(errors: readonly ReplyError[]): string {
  return errors.map(({ code, detail }) => `- ${code}: ${shorten(oneLine(detail), 300)}`).join('\n');
}

/** Always from the original reply, since a failed repair may have lost part of it. */
export function repairPrompt(repair: {
  reply: string;
  errors: readonly ReplyError[];
  lastErrors: readonly ReplyError[];
  shape: string;
}): string {
  return paragraphs(
    'A program could not read the reply below. Put what the reply says into the required shape. ' +
      'Change the form only: add nothing, drop nothing, and keep every judgement as it is.',
    DATA_RULE,
    section('reply', repair.reply),
    `What was wrong with it:\n${listed(repair.errors)}`,
    repair.lastErrors.length > 0 && `An earlier try at correcting it failed:\n${listed(repair.lastErrors)}`,
    `Answer with one fenced block of this shape, and nothing else:\n${repair.shape}`,
  );
}
