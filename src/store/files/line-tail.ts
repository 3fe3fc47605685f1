import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { MEGABYTE } from '../../domain/units.ts';
import { LINE_FEED } from './read.ts';

const PIECE_BYTES = 65_536;
/** No line that amicus writes comes near this. A longer one is damage, and only its end is held. */
const MAX_LINE_BYTES = 4 * MEGABYTE;

/** Reads a growing file by lines, in constant memory, and each byte once. */
export class LineTail {
  readonly #path: string;
  #offset = 0;
  #unfinished: Buffer = Buffer.alloc(0);

  constructor(path: string) {
    this.#path = path;
  }

  /** What follows the last line feed: a line that is still being written, or was torn. */
  get unfinished(): string {
    return this.#unfinished.toString();
  }

  /** Reports each line finished since the last call. A missing file has none, and a shortened one starts over. */
  read(onLine: (line: string) => void): void {
    const size = statSync(this.#path, { throwIfNoEntry: false })?.size ?? 0;
    if (size < this.#offset) {
      this.#offset = 0;
      this.#unfinished = Buffer.alloc(0);
    }
    if (size === this.#offset) return;
    const descriptor = openSync(this.#path, 'r');
    try {
      const piece = Buffer.allocUnsafe(PIECE_BYTES);
      while (this.#offset < size) {
        const length = readSync(descriptor, piece, 0, PIECE_BYTES, this.#offset);
        if (length === 0) break;
        this.#offset += length;
        this.#take(piece.subarray(0, length), onLine);
      }
    } finally {
      closeSync(descriptor);
    }
  }

  #take(piece: Buffer, onLine: (line: string) => void): void {
    const bytes = Buffer.concat([this.#unfinished, piece]);
    const end = bytes.lastIndexOf(LINE_FEED);
    this.#unfinished = bytes.subarray(bytes.length - end > MAX_LINE_BYTES ? -1 : end + 1);
    if (end < 0) return;
    for (const line of bytes.toString('utf8', 0, end).split('\n')) if (line) onLine(line);
  }
}
