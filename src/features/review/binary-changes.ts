// Git gives no lines for a file in UTF-16, one with a NUL near its start, or one marked `-diff`. They are compared here.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { DiffFile } from '../../domain/material/diff.ts';
import type { MaterialLine } from '../../domain/material/line-format.ts';
import { MEGABYTE } from '../../domain/units.ts';
import { readStart } from '../../store/files/read.ts';
import { binaryKind, contentOf } from './file-content.ts';
import type { Blob, Git } from './git.ts';

export const CONTEXT_LINES = 8;

const MAX_SIDE_BYTES = 10 * MEGABYTE;
/** The search for the shortest diff takes time with the square of this. */
const MAX_EDITED_LINES = 2000;
const NO_FILE: Blob = { bytes: Buffer.alloc(0), size: 0 };
/** Git holds such a file encrypted, and the working tree holds it in the clear. */
const GIT_CRYPT = '\0GITCRYPT\0';

async function changedLines(before: string[], after: string[]): Promise<MaterialLine[]> {
  const { structuredPatch } = await import('diff');
  const text = (lines: string[]): string => lines.map((line) => `${line}\n`).join('');
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_EDITED_LINES };
  const hunks = structuredPatch('', '', text(before), text(after), '', '', options)?.hunks ?? [
    { newStart: 1, lines: [...before.map((line) => `-${line}`), ...after.map((line) => `+${line}`)] },
  ];
  return hunks.flatMap(({ newStart, lines }) => {
    let number = newStart;
    const shown = lines.map((line): MaterialLine => {
      if (line[0] === '-') return { kind: 'removed', text: line.slice(1) };
      return { kind: line[0] === '+' ? 'added' : 'kept', text: line.slice(1), number: number++ };
    });
    return [{ kind: 'gap', text: '' }, ...shown];
  });
}

async function compare(file: DiffFile, before: Blob | undefined, after: Blob | undefined): Promise<DiffFile> {
  if (!before || !after) return { ...file, special: 'unreadable' };
  if ([before, after].some(({ bytes }) => bytes.toString('latin1', 0, GIT_CRYPT.length) === GIT_CRYPT)) {
    return { ...file, special: 'credentials' };
  }
  const [old, current] = [contentOf(before.bytes), contentOf(after.bytes)];
  if (!old && file.change === 'deleted') return file;
  if (!current) {
    const wasText = old !== null && before.size > 0;
    return { ...file, special: wasText ? 'undecodable' : binaryKind(file.path, after.bytes) };
  }
  if (after.size > MAX_SIDE_BYTES || (old && before.size > MAX_SIDE_BYTES)) return { ...file, special: 'too-large' };
  const lines = await changedLines(old?.lines ?? [], current.lines);
  return { ...file, lines, special: undefined, isGuessed: current.isGuessed };
}

function fromDisk(path: string): Blob | undefined {
  try {
    const { size } = lstatSync(path);
    return { bytes: readStart(path, Math.min(size, MAX_SIDE_BYTES)), size };
  } catch {
    return undefined;
  }
}

/** Gives each file that git calls binary its lines, or the reason why it has none. */
export async function* compareBinaryFiles(
  git: Git,
  files: readonly DiffFile[],
  inWorkingTree: boolean,
): AsyncGenerator<DiffFile> {
  const blobs = git.blobs(
    files.flatMap(({ blobs }) => blobs ?? ['', '']),
    MAX_SIDE_BYTES,
  );
  for (const file of files) {
    const [before, stored] = [(await blobs.next()).value, (await blobs.next()).value];
    const after = stored ?? (inWorkingTree ? fromDisk(join(git.directory, file.path)) : undefined);
    yield compare(file, file.change === 'added' ? NO_FILE : before, file.change === 'deleted' ? NO_FILE : after);
  }
  await blobs.next();
}
