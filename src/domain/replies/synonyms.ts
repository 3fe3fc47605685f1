// The words that models write in place of a severity, a vote or a debate action.
import type { Severity } from '../documents/scoring/finding.ts';
import type { VoteKind } from '../scoring/scales.ts';

const MAX_LABEL_CHARS = 200;
const FILLER = /^(?:severity|priority|level|risk|impact|issues?|findings?|very|strongly|fully|i)$/;

/**
 * Makes a reader for one scale, from each value's comma-separated synonyms. It looks past letter case, emphasis, emoji
 * and a trailing remark. A label that names two values, or has a word that it does not know, has no reading.
 */
function scaleReader<Value extends string>(synonyms: Record<Value, string>): (written: unknown) => Value | undefined {
  const values = new Map<string, Value>();
  for (const [value, words] of Object.entries<string>(synonyms)) {
    for (const word of [value, ...words.split(', ')]) values.set(word.replaceAll(' ', ''), value as Value);
  }
  const read = (label: string): Value | undefined => {
    const words = (label.match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !FILLER.test(word));
    const named = new Set(words.map((word) => values.get(word)));
    return values.get(words.join('')) ?? (named.size === 1 ? [...named][0] : undefined);
  };
  return (written) => {
    if (typeof written !== 'string' && typeof written !== 'boolean') return undefined;
    const label = String(written)
      .slice(0, MAX_LABEL_CHARS)
      .toLowerCase()
      .replace(/:[a-z_]+:/g, '');
    return read(label) ?? read(label.split(/[(:—–]| - /)[0] ?? '');
  };
}

export const readSeverity: (written: unknown) => Severity | undefined = scaleReader({
  blocker: 'blockers, blocking, block, critical, crit, fatal, showstopper, severe, highest, must fix, p0, sev0, sev1',
  major: 'majors, high, important, serious, significant, error, should fix, p1, sev2',
  minor: 'minors, medium, med, moderate, low, warning, warn, non blocking, non critical, p2, sev3',
  nit: 'nits, nitpick, nitpicks, trivial, style, cosmetic, suggestion, info, informational, note, lowest, p3, p4, sev4',
});

export const readVote: (written: unknown) => VoteKind | undefined = scaleReader({
  agree:
    'agreed, agrees, confirm, confirmed, yes, true, valid, correct, accept, accepted, support, upheld, true positive',
  dispute:
    'disputed, disputes, disagree, disagreed, disagrees, no, false, invalid, incorrect, wrong, reject, rejected, ' +
    'refute, refuted, false positive',
  neutral:
    'unsure, not sure, uncertain, unclear, unknown, undecided, abstain, inconclusive, unverifiable, cannot tell, ' +
    'cant tell, cannot verify',
});

export const readDebateAction = scaleReader({
  defend: 'defended, defends',
  amend: 'amended, amends, revise, revised',
  withdraw: 'withdrawn, withdraws, withdrew, retract, retracted, concede',
});
