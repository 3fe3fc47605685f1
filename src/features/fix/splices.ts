// Finds where a fix goes in a file as it is now.
import type { SuggestedEdit } from '../../domain/documents/scoring/finding.ts';
import type { Edit } from '../../domain/documents/scoring/proof.ts';
import { applyEdit } from '../../domain/proof/edits.ts';
import { MASK } from '../../domain/secrets/known-secrets.ts';
import { withLineEndsOf } from '../../store/files/project-text.ts';

/** Replaces whole lines of a file. `end` is before the last one's line end, unless the edit takes that in. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

export function overlaps(a: Splice, b: Splice): boolean {
  return a.start < b.end && b.start < a.end;
}

export function applySplices(text: string, splices: readonly Splice[]): string {
  const lastFirst = splices.toSorted((a, b) => b.start - a.start);
  return lastFirst.reduce((rest, splice) => rest.slice(0, splice.start) + splice.text + rest.slice(splice.end), text);
}

function changedSince(path: string): Error {
  return new Error(`The code that it replaces in ${path} has changed since the review.`);
}

function linesOf(text: string): string[] {
  return text.replace(/^\ufeff/, '').split(/\r?\n/);
}

/** Lines that have moved are known by their neighbours, since the same text may stand elsewhere too. */
function suggestionSplice(text: string, edit: SuggestedEdit): Splice {
  const [lines, old] = [linesOf(text), edit.old.split('\n')];
  const matches = lines.flatMap((_, at) => (old.every((line, offset) => lines[at + offset] === line) ? at : []));
  const isAmongNeighbours = (at: number): boolean =>
    (edit.above ?? lines[at - 1]) === lines[at - 1] &&
    (edit.below ?? lines[at + old.length]) === lines[at + old.length];
  const recognised = matches.filter(isAmongNeighbours);
  const inPlace = (recognised.length > 0 ? recognised : matches).find((at) => at === edit.line - 1);
  const first = inPlace ?? (recognised.length === 1 ? recognised[0] : undefined);
  if (first === undefined) throw changedSince(edit.path);
  const starts = [text.startsWith('\ufeff') ? 1 : 0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  const end = (starts[first + old.length - 1] ?? 0) + (old.at(-1) ?? '').length;
  return { start: starts[first] ?? 0, end, text: withLineEndsOf(text, edit.new) };
}

/** The edit, widened to the lines that it touches. Undefined unless its old text is there exactly once. */
function editSplice(text: string, edit: Edit): Splice | undefined {
  const edited = applyEdit(text, edit);
  if ('problem' in edited) return undefined;
  const old = text.includes(edit.old) ? edit.old : edit.old.replace(/\r?\n/g, '\r\n');
  const at = text.indexOf(old);
  const start = at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1;
  const end = at + old.length + (old.endsWith('\n') ? 0 : text.slice(at + old.length).search(/\r?\n|$/));
  return { start, end, text: edited.text.slice(start, edited.text.length - (text.length - end)) };
}

/** `reviewed` is the file as it was reviewed, or as much of it as is known. Throws if the lines are not as they were. */
export function splicesFor(text: string, edits: readonly (Edit | SuggestedEdit)[], reviewed = ''): Splice[] {
  const [first] = edits;
  if (first && 'line' in first) return [suggestionSplice(text, first)];
  const plain = (lines: string): string => linesOf(lines).join('\n');
  let result = text;
  const splices = edits.map((edit) => {
    const edited = applyEdit(result, edit);
    if ('problem' in edited) throw changedSince(edit.path);
    result = edited.text;
    // The text to replace can survive in a line that has been rewritten around it.
    const [now, then] = [editSplice(text, edit), editSplice(reviewed, edit)];
    const [linesNow, linesThen] = [text.slice(now?.start, now?.end), reviewed.slice(then?.start, then?.end)];
    if (now && then && !linesThen.includes(MASK) && plain(linesNow) !== plain(linesThen)) throw changedSince(edit.path);
    return now;
  });
  const placed = splices.filter((splice) => splice !== undefined);
  // Edits that build on each other, or share a line, are taken as one change of the whole file.
  return placed.length === edits.length && applySplices(text, placed) === result
    ? placed
    : [{ start: 0, end: text.length, text: result }];
}
