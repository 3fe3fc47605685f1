import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { badArgs, messageOf, systemCodeOf } from '../../domain/errors.ts';
import { decodeText } from '../../domain/text/decode.ts';
import { MEGABYTE } from '../../domain/units.ts';

export const MAX_BRIEFING_BYTES = 10 * MEGABYTE;
export const MAX_JSON_BYTES = 50 * MEGABYTE;

function tooLarge(name: string, maxBytes: number): Error {
  const limit = maxBytes >= MEGABYTE ? `${maxBytes / MEGABYTE} MB` : `${maxBytes / 1024} KB`;
  return badArgs(`${name} is over the limit of ${limit}.`, 'Pass a smaller part of it.');
}

function unreadable(name: string, error: unknown): Error {
  const causes: Record<string, string> = {
    ENOENT: 'does not exist',
    EISDIR: 'is a directory',
    EACCES: 'may not be read by you',
  };
  const cause = causes[systemCodeOf(error) ?? ''] ?? `cannot be read (${messageOf(error)})`;
  return badArgs(`${name} ${cause}.`, 'Check the path, and that it names a text file you can read.');
}

/** Reads in pieces, because a pipe or a device has no size to check first. Returns null past the limit. */
function readBounded(path: string, maxBytes: number): Buffer | null {
  if (statSync(path).size > maxBytes) return null;
  const descriptor = openSync(path, 'r');
  try {
    const pieces: Buffer[] = [];
    for (let total = 0; total <= maxBytes; ) {
      const piece = Buffer.allocUnsafe(65_536);
      const length = readSync(descriptor, piece);
      if (length === 0) return Buffer.concat(pieces);
      pieces.push(piece.subarray(0, length));
      total += length;
    }
    return null;
  } finally {
    closeSync(descriptor);
  }
}

function asText(bytes: Buffer, name: string): string {
  const text = decodeText(bytes);
  if (text === null) throw badArgs(`${name} is binary, not text.`, 'Save it as plain text, then try again.');
  return text;
}

/** `what` names the file in errors, as in "The briefing". */
export function readUserBytes(path: string, what: string, maxBytes: number): Buffer {
  const name = `${what} ${path}`;
  let bytes: Buffer | null;
  try {
    bytes = readBounded(path, maxBytes);
  } catch (error) {
    throw unreadable(name, error);
  }
  if (bytes === null) throw tooLarge(name, maxBytes);
  return bytes;
}

/** A text file however it was saved. */
export function readUserText(path: string, what: string, maxBytes = MAX_BRIEFING_BYTES): string {
  return asText(readUserBytes(path, what, maxBytes), `${what} ${path}`);
}

export async function readStdinBytes(what: string, maxBytes: number): Promise<Buffer> {
  const pieces: Buffer[] = [];
  let total = 0;
  for await (const piece of process.stdin) {
    total += piece.length;
    if (total > maxBytes) throw tooLarge(`${what} on standard input`, maxBytes);
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}

export async function readStdinText(what: string, maxBytes = MAX_BRIEFING_BYTES): Promise<string> {
  return asText(await readStdinBytes(what, maxBytes), `${what} on standard input`);
}
