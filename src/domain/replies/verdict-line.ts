import type { OverallVerdict } from '../documents/scoring/finding.ts';
import { OVERALL_VERDICTS } from '../scoring/scales.ts';
import { matchChoice } from '../text/choice.ts';
import { withoutThinking } from './blocks.ts';

/** A blockquote's ">" is not among the marks allowed before the label: that line is someone else's. */
const LABEL = /^[ \t#*_`-]{0,20}(?:\d\. )?[*_]{0,3}(?:final |overall )?verdict[ *_`]{0,8}:/gim;
const PHRASES = OVERALL_VERDICTS.join('|');
/** The phrase must end there: "Ship it only if…" is no verdict, and nor is an echo of the list of choices. */
const CHOICE = new RegExp(`^[\\s"'“‘[]*(${PHRASES})(?! ?[\\p{L}|/?]|, (?:or )?(?:${PHRASES}))`, 'iu');
const REACH_CHARS = 120;

/** The last `VERDICT:` line that names a verdict, whatever its letter case and Markdown emphasis. */
export function readVerdictLine(reply: string): OverallVerdict | null {
  const text = withoutThinking(reply);
  let verdict: OverallVerdict | undefined;
  for (const label of text.matchAll(LABEL)) {
    const from = label.index + label[0].length;
    const rest = text.slice(from, from + REACH_CHARS).replace(/[*_`]/g, '');
    verdict = matchChoice(OVERALL_VERDICTS, CHOICE.exec(rest.replace(/[ \t\u00a0]+/g, ' '))?.[1]) ?? verdict;
  }
  return verdict ?? null;
}
