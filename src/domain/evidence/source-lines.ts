import { DiffReader, linesOf } from '../material/diff.ts';
import { type MaterialLine, readMaterialHeader, readMaterialLine } from '../material/line-format.ts';
import type { Excerpt } from './excerpts.ts';

/** A line with no path is prose. */
export interface SourceLine extends MaterialLine {
  path?: string;
}

function* briefingLines(briefing: string): Generator<SourceLine> {
  const diff = new DiffReader();
  let materialPath: string | undefined;
  for (const text of linesOf(briefing)) {
    const line = materialPath === undefined ? diff.read(text) : readMaterialLine(text);
    if (line) {
      const { kind, number, page } = line;
      yield { kind, text: line.text, number, page, path: materialPath ?? diff.file?.path };
    } else if (!text.startsWith('\\ No newline')) {
      materialPath = readMaterialHeader(text);
      yield { kind: materialPath === undefined ? 'kept' : 'gap', text, path: materialPath };
    }
  }
}

/** By line number. A long line is shown only in part, so it can have several texts. */
type ShownLines = Map<number, string[]>;

function withText(texts: readonly string[], text: string): string[] {
  const holds = (whole: string, part: string): boolean => whole.includes(part.replace(/…$/, ''));
  if (texts.some((known) => holds(known, text))) return [...texts];
  return [...texts.filter((known) => !holds(text, known)), text];
}

/** Seats read the same lines, and read a file in pieces. Each line must stand once, beside its neighbours. */
function mergedByFile(excerpts: readonly Excerpt[]): Map<string, ShownLines> {
  const files = new Map<string, ShownLines>();
  for (const { path, text, firstLine = 1 } of excerpts) {
    const lines: ShownLines = files.get(path) ?? new Map();
    files.set(path, lines);
    let number = firstLine;
    for (const line of linesOf(`${text}\n`)) {
      lines.set(number, withText(lines.get(number) ?? [], line));
      number++;
    }
  }
  return files;
}

/** Every line that a seat saw, with its place: in review material, in a unified diff, in prose or in a file. */
export function* sourceLines(briefing: string, excerpts: readonly Excerpt[]): Generator<SourceLine> {
  yield* briefingLines(briefing);
  for (const [path, lines] of mergedByFile(excerpts)) {
    for (const [number, texts] of [...lines].sort(([a], [b]) => a - b)) {
      if (!lines.has(number - 1)) yield { kind: 'gap', text: '', path };
      for (const text of texts) yield { kind: 'kept', text, number, path };
    }
  }
}

/** For each file, the lines of its reviewed version that a seat saw, by number. */
export function linesShown(briefing: string, excerpts: readonly Excerpt[]): Map<string, Map<number, string>> {
  const files = new Map<string, Map<number, string>>();
  for (const { path, number, text, kind } of sourceLines(briefing, excerpts)) {
    if (path === undefined || number === undefined || kind === 'removed') continue;
    const lines = files.get(path) ?? new Map<number, string>();
    if (!lines.has(number)) files.set(path, lines.set(number, text.replace(/\r$/, '')));
  }
  return files;
}
