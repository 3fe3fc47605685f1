// A forge's diff has three lines of context. Given the changed file, it gets as many as a local review shows.
import type { DiffFile } from '../../domain/material/diff.ts';
import { hunksOf, type MaterialLine } from '../../domain/material/line-format.ts';
import { CONTEXT_LINES } from './binary-changes.ts';
import type { ReadTrustedFile } from './trusted-files.ts';

const READS_AT_ONCE = 8;
/** The line that git takes for the heading of a hunk, and how much of it git shows. */
const HEADING = /^[A-Za-z_$].{0,79}/;

/** Every line of the file with the removed ones among them. Undefined if the diff is not of this text. */
function wholeFile(diff: readonly MaterialLine[], text: string): MaterialLine[] | undefined {
  const texts = text.replace(/\r?\n$/, '').split(/\r?\n/);
  const all: MaterialLine[] = [];
  let next = 1;
  const keepUpTo = (end: number): void => {
    for (; next < end; next++) all.push({ kind: 'kept', text: texts[next - 1] ?? '', number: next });
  };
  for (const hunk of hunksOf(diff)) {
    const numbered = hunk.filter(({ number }) => number !== undefined);
    const start = numbered[0]?.number;
    if (!start || numbered.some(({ number = 0, text }) => texts[number - 1]?.trim() !== text.trim())) return undefined;
    keepUpTo(start);
    for (const line of hunk) if (line.kind !== 'gap') all.push(line);
    next += numbered.length;
  }
  keepUpTo(texts.length + 1);
  return all;
}

function aroundChanges(all: readonly MaterialLine[]): MaterialLine[] {
  const lines: MaterialLine[] = [];
  let heading = '';
  let isInHunk = false;
  for (const [at, line] of all.entries()) {
    const near = all.slice(Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES + 1);
    const isShown = near.some(({ kind }) => kind !== 'kept');
    if (isShown && !isInHunk) lines.push({ kind: 'gap', text: heading });
    if (isShown) lines.push(line);
    isInHunk = isShown;
    if (line.kind !== 'added') heading = HEADING.exec(line.text)?.[0].trimEnd() ?? heading;
  }
  return lines;
}

/** A file that cannot be read keeps the context that it has. */
async function widened(file: DiffFile, read: ReadTrustedFile): Promise<DiffFile> {
  if (file.special || file.lines.length === 0 || file.change === 'added' || file.change === 'deleted') return file;
  const text = await read(file.path).catch(() => undefined);
  const all = text === undefined ? undefined : wholeFile(file.lines, text);
  return all ? { ...file, lines: aroundChanges(all) } : file;
}

export async function* widenContext(files: AsyncIterable<DiffFile>, read: ReadTrustedFile): AsyncGenerator<DiffFile> {
  const ahead: Promise<DiffFile>[] = [];
  for await (const file of files) {
    if (ahead.push(widened(file, read)) === READS_AT_ONCE) yield* ahead.splice(0, 1);
  }
  yield* ahead;
}
