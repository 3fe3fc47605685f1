// Turns a finding's suggestion into an edit of whole lines. A quote is verified loosely, but an edit has to be exact.
import type { Evidence, ReviewFinding, SuggestedEdit } from '../documents/scoring/finding.ts';
import { MASK } from '../secrets/known-secrets.ts';
import type { Excerpt } from './excerpts.ts';
import { linesShown } from './source-lines.ts';

type Suggesting = Pick<ReviewFinding, 'quote' | 'suggestion' | 'location'>;
type Lines = Map<number, string>;

const GUTTER = /^\+?\d{1,9}\| ?/;
const NOT_SHOWN = '\0';

function withoutGutters(text: string): string {
  const lines = text.replaceAll('\r\n', '\n').replace(/^\n+/, '').trimEnd().split('\n');
  return (lines.every((line) => GUTTER.test(line)) ? lines.map((line) => line.replace(GUTTER, '')) : lines).join('\n');
}

function solid(text: string): string {
  return text.replace(/\s+/g, '');
}

function indentOf(line: string): string {
  return line.slice(0, line.length - line.trimStart().length);
}

function isRepeated(lines: Lines, quote: string): boolean {
  const text = solid([...lines].map(([number, line]) => (lines.has(number - 1) ? line : NOT_SHOWN + line)).join(''));
  return text.indexOf(quote) !== text.lastIndexOf(quote);
}

/** The whole lines that hold the quote, with the text before it on the first line and after it on the last. */
function linesAround(lines: Lines, first: number, quote: string): [string, string, string] | undefined {
  const firstChars = solid(lines.get(first) ?? '').length;
  const taken: string[] = [];
  for (let chars = 0; chars < firstChars + quote.length && lines.has(first + taken.length); ) {
    taken.push(lines.get(first + taken.length) ?? '');
    chars += solid(taken.at(-1) ?? '').length;
  }
  const text = taken.join('\n');
  const squeezed = solid(text);
  const at = squeezed.indexOf(quote);
  const again = squeezed.indexOf(quote, at + 1);
  if (at < 0 || at >= firstChars || (again >= 0 && again < firstChars)) return undefined;
  const offsets = Array.from(text.matchAll(/\S/g), ({ index }) => index);
  const [start, end] = [offsets[at] ?? 0, (offsets[at + quote.length - 1] ?? 0) + 1];
  return [text.slice(0, start), text.slice(start, end), text.slice(end).split('\n', 1).join('')];
}

/** Models write a replacement with the file's indentation, with none on its first line, or with none at all. */
function indented(head: string, quoted: string, quote: string, suggestion: string): string {
  const [first = '', ...rest] = suggestion.split('\n');
  if (head.trim() === '' && indentOf(first) !== '') return suggestion;
  const indent = indentOf(head);
  const isOutdented = (line: string): boolean => line.trim() !== '' && !line.startsWith(indent);
  const lastIndent = (text: string): string => indentOf(text.slice(text.lastIndexOf('\n') + 1));
  // A quote of several lines shows which way the model writes. After one line, the suggestion itself has to.
  const isFlushLeft = quote.includes('\n')
    ? indent + lastIndent(quote) === lastIndent(quoted)
    : rest.some(isOutdented) || (/[:{]$/.test(first) && indentOf(rest[0] ?? '').length <= indent.length);
  return [head + first.trimStart(), ...rest.map((line) => (isFlushLeft && line ? indent + line : line))].join('\n');
}

/** Gives nothing unless the quote has one certain place in the code as it now stands, with no line skipped. */
export function createSuggestionPlacer(
  material: string,
  excerpts: readonly Excerpt[],
): (finding: Suggesting, evidence: Evidence) => SuggestedEdit | undefined {
  let files: Map<string, Lines> | undefined;

  return ({ quote, suggestion, location }, { path, line }) => {
    if (!quote || !suggestion || !path || !line) return undefined;
    files ??= linesShown(material, excerpts);
    const lines: Lines = files.get(path) ?? new Map();
    const wanted = solid(withoutGutters(quote));
    const around = linesAround(lines, line, wanted);
    if (!around || (isRepeated(lines, wanted) && !location.match(/\d+/g)?.includes(String(line)))) return undefined;
    const [head, quoted, tail] = around;
    const old = head + quoted + tail;
    const replaced = indented(head, quoted, withoutGutters(quote), withoutGutters(suggestion)) + tail;
    // Applied, a masked value would take the place of the real one.
    if (replaced === old || old.includes(MASK) || replaced.includes(MASK)) return undefined;
    const [above, below] = [lines.get(line - 1), lines.get(line + old.split('\n').length)];
    return { path, line, old, new: replaced, above, below };
  };
}
