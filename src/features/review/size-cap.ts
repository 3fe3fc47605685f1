import { isProseOrDataPath, isTestPath } from '../../domain/material/file-kinds.ts';
import { OPTIONS } from '../../domain/options/table.ts';
import type { LeftOutFile, ReviewFile, ShownFile } from './examine.ts';

export interface Selection {
  /** Code first. */
  shown: ShownFile[];
  leftOut: LeftOutFile[];
}

const RANKS = 4;
export const TEST_RANK = 1;
/** The cap when the user gives none. It leaves room for the instructions within the limit on a briefing. */
export const MOST_REVIEW_BYTES = OPTIONS.maxBytes.max;

/** Under the cap, code is kept first, then tests, then prose and data, then what was deleted. */
export function rankOf({ path, material }: ShownFile): number {
  if (material.change === 'deleted') return 3;
  return isProseOrDataPath(path) ? 2 : isTestPath(path) ? TEST_RANK : 0;
}

class Shelf {
  readonly files: ShownFile[] = [];
  private room: number;

  constructor(maxBytes: number) {
    this.room = maxBytes;
  }

  /** False when the file does not fit. */
  put(file: ShownFile): boolean {
    if (file.bytes > this.room) return false;
    this.files.push(file);
    this.room -= file.bytes;
    return true;
  }
}

/** Keeps whole files up to `maxBytes`. The rest are unreviewed. */
export async function fitUnderCap(files: AsyncIterable<ReviewFile>, maxBytes: number): Promise<Selection> {
  const leftOut: LeftOutFile[] = [];
  const cut = ({ path }: ShownFile): void => void leftOut.push({ status: 'unreviewed', path, reason: 'too-large' });
  // A shelf for each rank, so that a huge change is never held whole.
  const byRank = Array.from({ length: RANKS }, () => new Shelf(maxBytes));
  for await (const file of files) {
    if (file.status !== 'reviewed') leftOut.push(file);
    else if (!byRank[rankOf(file)]?.put(file)) cut(file);
  }
  const chosen = new Shelf(maxBytes);
  for (const file of byRank.flatMap((shelf) => shelf.files)) if (!chosen.put(file)) cut(file);
  return { shown: chosen.files, leftOut };
}
