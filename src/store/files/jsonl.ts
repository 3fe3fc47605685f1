import { closeSync, fstatSync, openSync, readSync, writeSync } from 'node:fs';
import { isRecord, parseJson } from '../../domain/json.ts';
import { LINE_FEED, readTextIfPresent } from './read.ts';
import { PRIVATE_FILE } from './write.ts';

function endsTorn(descriptor: number): boolean {
  const { size } = fstatSync(descriptor);
  if (size === 0) return false;
  const last = Buffer.alloc(1);
  readSync(descriptor, last, 0, 1, size - 1);
  return last[0] !== LINE_FEED;
}

/** Appends in one write, so that lines from many processes never mix, and starts afresh after a torn line. */
export function appendJsonLines(path: string, rows: readonly unknown[]): void {
  const descriptor = openSync(path, 'a+', PRIVATE_FILE);
  try {
    const lines = rows.map((row) => `${JSON.stringify(row)}\n`).join('');
    const bytes = Buffer.from(endsTorn(descriptor) ? `\n${lines}` : lines);
    // A short write means a full disk, and the next write reports it.
    for (let written = 0; written < bytes.length; ) written += writeSync(descriptor, bytes, written);
  } finally {
    closeSync(descriptor);
  }
}

/** The object on a line, or undefined when the line is torn or holds something else. */
export function parseJsonLine<Row>(line: string): Row | undefined {
  // JSON.parse is slow to fail on a long run of opening brackets.
  if (line.lastIndexOf('}') < 0) return undefined;
  const row = parseJson(line);
  return isRecord(row) ? (row as Row) : undefined;
}

/** For files small enough to hold whole. Torn lines are skipped. */
export function readJsonLines<Row>(path: string): Row[] {
  const lines = readTextIfPresent(path)?.split('\n') ?? [];
  return lines.flatMap((line) => (line && parseJsonLine<Row>(line)) || []);
}
