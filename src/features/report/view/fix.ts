import type { SuggestedEdit } from '../../../domain/documents/scoring/finding.ts';
import type { Edit } from '../../../domain/documents/scoring/proof.ts';
import type { Issue } from '../../../domain/documents/scoring/tally.ts';
import type { VerdictFinding } from '../../../domain/documents/scoring/verdict.ts';
import { fixOf, suggestedEditOf } from '../../../domain/fixes.ts';
import { isWithdrawn } from '../../../domain/scoring/tiers.ts';
import { oneLine, spelledOut } from '../../../domain/text/plain.ts';

export interface FixView {
  label: string;
  /** One for each edit. Each line starts with "-", "+" or a space. */
  hunks: { place: string; lines: string[] }[];
  /** `amicus fix` has edits to make, without being told to. */
  applicable: boolean;
  /** A reviewer's suggestion in whole lines, for formats that need line numbers. */
  suggestedEdit: SuggestedEdit | undefined;
}

function hunkOf(edit: Edit | SuggestedEdit): FixView['hunks'][number] {
  const linesOf = (text: string): string[] => (text === '' ? [] : spelledOut(text).replace(/\n$/, '').split('\n'));
  const [before, after] = [linesOf(edit.old), linesOf(edit.new)];
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const marked = (mark: string, lines: string[]): string[] => lines.map((line) => mark + line);
  const lines = [
    ...marked(' ', before.slice(0, head)),
    ...marked('-', before.slice(head, before.length - tail)),
    ...marked('+', after.slice(head, after.length - tail)),
    ...marked(' ', before.slice(before.length - tail)),
  ];
  return { place: oneLine('line' in edit ? `${edit.path}:${edit.line}` : edit.path), lines };
}

export function fixView(issue: Issue, members: readonly VerdictFinding[]): FixView | undefined {
  const fix = fixOf(issue, members);
  if (fix) {
    const unproved = fix.failed
      ? 'Suggested fix, not proved: its script did not pass with it'
      : 'Suggested fix, not proved';
    const label = fix.proved ? 'Proved fix' : unproved;
    return {
      label,
      hunks: fix.edits.map(hunkOf),
      applicable: !fix.failed,
      suggestedEdit: suggestedEditOf(issue, members),
    };
  }
  const { quote, suggestion, evidence } =
    members.find((member) => member.suggestion && member.evidence?.status === 'verified' && !isWithdrawn(member)) ?? {};
  if (!quote || !suggestion || quote.trim() === suggestion.trim()) return undefined;
  const hunks = [hunkOf({ path: evidence?.path ?? '', old: quote, new: suggestion })];
  return { label: 'Suggested fix, to apply by hand', hunks, applicable: false, suggestedEdit: undefined };
}

export function diffText({ hunks }: FixView): string {
  return hunks.flatMap(({ place, lines }) => [`@@ ${place}`.trim(), ...lines]).join('\n');
}
