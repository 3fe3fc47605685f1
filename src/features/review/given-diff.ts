// A diff that the user hands in, which may have been copied from a terminal, a mail or a Markdown page.
import { resolve } from 'node:path';
import { badArgs } from '../../domain/errors.ts';
import { type DiffFile, DiffReader, linesOf, readDiffFiles } from '../../domain/material/diff.ts';
import { isTextPath } from '../../domain/material/file-kinds.ts';
import { type Decoded, decodeBytes } from '../../domain/text/decode.ts';
import { readStdinBytes, readUserBytes } from '../../store/files/user-file.ts';
import { hasBinaryName } from './file-content.ts';
import { MAX_DIFF_BYTES } from './git.ts';
import type { ReviewOptions } from './options.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: matching them is the purpose
const COLOURED_HEADER = /^[ \t]*(?:\u001b\[[\d;]*m)+(?:diff |@@ -)/m;
// biome-ignore lint/suspicious/noControlCharactersInRegex: matching them is the purpose
const COLOUR = /\u001b\[[\d;]{0,32}[mK]/g;
const FIRST_HEADER = /^([ \t]{0,16})(?:diff -|--- \S|@@ -\d)/m;
const STAT_TOTAL = /^ \d+ files? changed\b/m;
/** Git shortens a long path from the left. A rename and a quoted path are not matched. */
const STAT_LINE = /^ (?:\.{3})?([^\s">][^">]{0,4096}?) +\| +(?:[1-9]\d* [+-]+|Bin\b.*?) *$/;

/** Keeps the number of line feeds, by which `guessedLines` counts. */
function asGitWroteIt(pasted: string): string {
  const lined = pasted.replace(/^\ufeff+/, '').replace(pasted.includes('\n') ? /\r\r\n/g : /\r/g, '\n');
  const plain = COLOURED_HEADER.test(lined) ? lined.replace(COLOUR, '') : lined;
  const indent = FIRST_HEADER.exec(plain)?.[1];
  return indent ? plain.replace(new RegExp(`(?<=^|\n)${indent}`, 'g'), '') : plain;
}

/** `diff` may be bytes, as GitHub sends them, so that a file that is not UTF-8 can be named. */
export async function readGivenDiff({ diffFile = '-' }: ReviewOptions, diff?: string | Uint8Array): Promise<Decoded> {
  const given =
    diff ??
    (diffFile === '-'
      ? await readStdinBytes('The diff', MAX_DIFF_BYTES)
      : readUserBytes(resolve(diffFile), 'The diff', MAX_DIFF_BYTES));
  const decoded = typeof given === 'string' ? { text: given, guessedLines: new Set<number>() } : decodeBytes(given);
  const text = asGitWroteIt(decoded.text);
  if (text.trim() !== '' && readDiffFiles({ text }, 0).next().done) {
    const problem = text.includes('\0') ? 'That is binary, not a unified diff.' : 'That is not a unified diff.';
    throw badArgs(problem, 'Pass the output of git diff or diff -u, or name the file as a path.');
  }
  return { ...decoded, text };
}

/** The files that `--stat` lines name and that the diff lacks, as when only its start was copied. */
function missingFiles(text: string, paths: ReadonlySet<string>): DiffFile[] {
  if (!STAT_TOTAL.test(text)) return [];
  const reader = new DiffReader();
  const missing = new Set<string>();
  const all = [...paths];
  for (const line of linesOf(text)) {
    const name = reader.read(line) ? undefined : STAT_LINE.exec(line)?.[1];
    if (name && !paths.has(name) && !all.some((path) => path.endsWith(name))) missing.add(name);
  }
  return [...missing].map((path) => ({
    path,
    change: 'changed',
    lines: [],
    special: hasBinaryName(path) ? 'binary' : 'no-patch',
  }));
}

export function* givenFiles(diff: Decoded, maxChars: number): Generator<DiffFile> {
  const paths = new Set<string>();
  for (const file of readDiffFiles(diff, maxChars)) {
    paths.add(file.path).add(file.from ?? file.path);
    // A diff says "binary" of UTF-16 source too, and its content is not at hand, so only the name can tell.
    const isGone = file.change === 'deleted' && !isTextPath(file.path);
    const mayBeText = file.special === 'binary' && !hasBinaryName(file.path) && !isGone;
    yield mayBeText ? { ...file, special: 'no-patch' } : file;
  }
  yield* missingFiles(diff.text, paths);
}
