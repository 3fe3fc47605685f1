import type { OverallVerdict } from '../documents/scoring/finding.ts';
import { CLOSING_LINES, type Intent } from '../scoring/scales.ts';
import { matchChoice } from '../text/choice.ts';
import { withoutThinking } from './blocks.ts';

const REACH_CHARS = 120;

/** A blockquote's ">" is not among the marks allowed before the label: that line is someone else's. */
function labelPattern(label: string): RegExp {
  return new RegExp(`^[ \\t#*_\`-]{0,20}(?:\\d\\. )?[*_]{0,3}(?:final |overall )?${label}[ *_\`]{0,8}:`, 'gim');
}

/**
 * The phrase must end there: "Ship it only if…" is no verdict, and nor is an echo of the list of choices. It is for
 * text in lower case, since `\p{L}` takes milliseconds to compile when case is ignored.
 */
function choicePattern(verdicts: readonly string[]): RegExp {
  const phrases = verdicts.join('|').toLowerCase();
  return new RegExp(`^[\\s"'“‘[]*(${phrases})(?! ?[\\p{L}|/?]|-\\p{L}|, (?:or )?(?:${phrases}))`, 'u');
}

/** The last `VERDICT:` line that names a verdict, or for a task `ANSWER:`, whatever its letter case and emphasis. */
export function readVerdictLine(reply: string, intent: Intent = 'review'): OverallVerdict | null {
  const { label, verdicts } = CLOSING_LINES[intent];
  const choice = choicePattern(verdicts);
  const text = withoutThinking(reply);
  let verdict: OverallVerdict | undefined;
  for (const found of text.matchAll(labelPattern(label))) {
    const from = found.index + found[0].length;
    const rest = text
      .slice(from, from + REACH_CHARS)
      .replace(/[*_`]/g, '')
      .toLowerCase();
    verdict = matchChoice<OverallVerdict>(verdicts, choice.exec(rest.replace(/[ \t\u00a0]+/g, ' '))?.[1]) ?? verdict;
  }
  return verdict ?? null;
}

export function verdictLine(verdict: string, intent: Intent = 'review'): string {
  return `${CLOSING_LINES[intent].label}: ${verdict}`;
}
