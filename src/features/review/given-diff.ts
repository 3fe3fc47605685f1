// A diff that the user hands in, which may have been copied from a terminal, a mail or a Markdown page.
import { posix, resolve } from 'node:path';
import binaryExtensions from 'binary-extensions';
import { badArgs } from '../../domain/errors.ts';
import { type DiffFile, readDiffFiles } from '../../domain/material/diff.ts';
import { type Decoded, decodeBytes } from '../../domain/text/decode.ts';
import { readStdinBytes, readUserBytes } from '../../store/files/user-file.ts';
import { MAX_DIFF_BYTES } from './git.ts';
import type { ReviewOptions } from './options.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: matching them is the purpose
const COLOURED_HEADER = /^[ \t]*(?:\u001b\[[\d;]*m)+(?:diff |@@ -)/m;
// biome-ignore lint/suspicious/noControlCharactersInRegex: matching them is the purpose
const COLOUR = /\u001b\[[\d;]{0,32}[mK]/g;
const FIRST_HEADER = /^([ \t]{0,16})(?:diff -|--- \S|@@ -\d)/m;
const BINARY_EXTENSIONS = new Set(binaryExtensions.map((extension) => `.${extension.toLowerCase()}`));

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

/** A diff says "binary" of UTF-16 source too, and its content is not at hand, so only the name can tell. */
export function* givenFiles(diff: Decoded, maxChars: number): Generator<DiffFile> {
  for (const file of readDiffFiles(diff, maxChars)) {
    const mayBeText = file.special === 'binary' && !BINARY_EXTENSIONS.has(posix.extname(file.path).toLowerCase());
    yield mayBeText ? { ...file, special: 'no-patch' } : file;
  }
}
