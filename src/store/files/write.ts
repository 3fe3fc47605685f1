import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { threadId } from 'node:worker_threads';
import { systemCodeOf } from '../../domain/errors.ts';
import { randomHex } from '../random.ts';
import { flush } from './flush.ts';

export const PRIVATE_FILE = 0o600;
export const TEMP_SUFFIX = '.amicus-tmp';

/** Returns whether it was new. */
export function makePrivateDir(directory: string): boolean {
  return mkdirSync(directory, { recursive: true, mode: 0o700 }) !== undefined;
}

/** For a place that the user names, and so with the usual permissions. */
export function makeDir(directory: string): void {
  mkdirSync(directory, { recursive: true });
}

/** Makes a directory that stays out of commits. */
export function makeIgnoredDir(directory: string): void {
  makePrivateDir(directory);
  const ignoreFile = join(directory, '.gitignore');
  if (!existsSync(ignoreFile)) writePrivate(ignoreFile, '*\n');
}

export function writePrivate(path: string, text: string): void {
  writeFileSync(path, text, { mode: PRIVATE_FILE });
}

/** For the brief waits inside a synchronous write. */
export function blockFor(durationMs: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, durationMs);
}

function replaceFile(from: string, to: string): void {
  for (let attempt = 1; ; attempt++) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      // Windows refuses for as long as a reader or a virus scanner has the target open.
      const held = process.platform === 'win32' && ['EPERM', 'EBUSY', 'EACCES'].includes(systemCodeOf(error) ?? '');
      if (!held || attempt === 10) throw error;
      blockFor(10 * attempt);
    }
  }
}

/** A reader, or a crash, sees the old file or the new one and never a part. */
export function writeAtomic(path: string, text: string, mode = PRIVATE_FILE): void {
  const temporary = `${path}.${process.pid}-${threadId}${TEMP_SUFFIX}`;
  try {
    writeFileSync(temporary, text, { mode });
    replaceFile(temporary, path);
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary, { force: true });
    throw error;
  }
}

/** As `writeAtomic`, and on the device before it replaces the old file, so that a power cut leaves one of the two. */
export async function writeDurably(path: string, text: string): Promise<void> {
  const temporary = `${path}.${randomHex(8)}${TEMP_SUFFIX}`;
  try {
    writePrivate(temporary, text);
    await flush(temporary);
    replaceFile(temporary, path);
  } finally {
    if (existsSync(temporary)) rmSync(temporary, { force: true });
  }
  await flush(dirname(path));
}

export function writeJson(path: string, value: unknown): void {
  writeAtomic(path, `${JSON.stringify(value, null, 2)}\n`);
}
