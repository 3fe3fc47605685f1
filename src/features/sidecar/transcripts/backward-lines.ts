import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { MEGABYTE } from '../../../domain/units.ts';
import { parseJsonLine } from '../../../store/files/jsonl.ts';
import { LINE_FEED } from '../../../store/files/read.ts';

const PIECE_BYTES = 256 * 1024;
const MAX_LINE_BYTES = 32 * MEGABYTE;

export interface Line {
  /** Valid until the next line is taken. Empty for a line too long to hold. */
  bytes: Buffer;
  /** Its offset in the file. */
  start: number;
}

/** The lines of a file that end by the offset `end`, last first. It reads no further back than it is asked to. */
export function* backwardLines(descriptor: number, end: number): Generator<Line> {
  const piece = Buffer.allocUnsafe(PIECE_BYTES);
  const lineBetween = (start: number, lineEnd: number): Line => {
    const bytes = Buffer.allocUnsafe(lineEnd - start > MAX_LINE_BYTES ? 0 : lineEnd - start);
    return { bytes: bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start)), start };
  };
  let lineEnd = end;
  for (let pieceEnd = end; pieceEnd > 0; pieceEnd -= PIECE_BYTES) {
    const offset = Math.max(0, pieceEnd - PIECE_BYTES);
    let unread = readSync(descriptor, piece, 0, pieceEnd - offset, offset);
    while (unread > 0) {
      unread = piece.lastIndexOf(LINE_FEED, unread - 1);
      if (unread < 0) break;
      const start = offset + unread + 1;
      yield lineEnd > pieceEnd
        ? lineBetween(start, lineEnd)
        : { bytes: piece.subarray(unread + 1, lineEnd - offset), start };
      lineEnd = start - 1;
    }
  }
  yield lineBetween(0, lineEnd);
}

export function parseRecord<Parsed extends object>(bytes: Buffer): Parsed | undefined {
  // trimStart also removes a byte order mark.
  return bytes.length ? parseJsonLine(bytes.toString().trimStart()) : undefined;
}

/** The records of a file of JSON lines, last first, without those that are damaged. */
export function* backwardRecords<Parsed extends object>(path: string): Generator<Parsed> {
  const descriptor = openSync(path, 'r');
  try {
    for (const { bytes } of backwardLines(descriptor, fstatSync(descriptor).size)) {
      const record = parseRecord<Parsed>(bytes);
      if (record) yield record;
    }
  } finally {
    closeSync(descriptor);
  }
}
