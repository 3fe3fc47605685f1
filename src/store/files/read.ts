import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import { AmicusError, messageOf, systemCodeOf } from '../../domain/errors.ts';

export const LINE_FEED = 0x0a;

/** Only a missing file reads as undefined. */
export function readBytesIfPresent(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(systemCodeOf(error) ?? '')) return undefined;
    throw error;
  }
}

/** For files that amicus wrote. */
export function readTextIfPresent(path: string): string | undefined {
  return readBytesIfPresent(path)?.toString();
}

/** For files that amicus wrote. A damaged file is an error, not an absent one. */
export function readJsonIfPresent<Document>(path: string): Document | undefined {
  const text = readTextIfPresent(path);
  if (text === undefined) return undefined;
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new AmicusError('BAD_SESSION', `${path} is damaged: ${messageOf(error)}`, 'Restore or delete that file.');
  }
}

export function readStart(file: string, bytes: number): Buffer {
  const descriptor = openSync(file, 'r');
  try {
    const buffer = Buffer.allocUnsafe(bytes);
    return buffer.subarray(0, readSync(descriptor, buffer));
  } finally {
    closeSync(descriptor);
  }
}
