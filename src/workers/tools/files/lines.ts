import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { decodeText } from '../../../domain/text/decode.ts';
import { MEGABYTE } from '../../../domain/units.ts';

const PIECE_BYTES = 4 * MEGABYTE;

export class BinaryFileError extends Error {}

function* piecesOf(path: string): Generator<string> {
  const descriptor = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(PIECE_BYTES);
    const decoder = new TextDecoder();
    for (let length = readSync(descriptor, buffer); length > 0; length = readSync(descriptor, buffer)) {
      yield decoder.decode(buffer.subarray(0, length), { stream: true });
    }
  } finally {
    closeSync(descriptor);
  }
}

/** A small file may have any encoding. A large one is read as UTF-8, piece by piece, and its longest lines are cut. */
export function* linesOf(path: string): Generator<string> {
  const pieces = statSync(path).size <= PIECE_BYTES ? [decodeText(readFileSync(path))] : piecesOf(path);
  let unfinished = '';
  for (const piece of pieces) {
    if (piece === null || piece.includes('\0')) throw new BinaryFileError('That file is binary, not text.');
    const lines = (unfinished + piece).split(/\r?\n/);
    unfinished = lines.pop()?.slice(0, PIECE_BYTES) ?? '';
    yield* lines;
  }
  if (unfinished) yield unfinished;
}
