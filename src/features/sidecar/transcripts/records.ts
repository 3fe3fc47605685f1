import { closeSync, fstatSync, openSync } from 'node:fs';
import { MEGABYTE } from '../../../domain/units.ts';
import { parseJsonLine } from '../../../store/files/jsonl.ts';
import { backwardLines } from './backward-lines.ts';
import type { TranscriptRecord } from './turns.ts';

/** How far back a parent is looked for before its link counts as broken. */
const MAX_GAP_BYTES = 64 * MEGABYTE;

function parse(bytes: Buffer): TranscriptRecord | undefined {
  // trimStart also removes a byte order mark.
  return bytes.length ? parseJsonLine(bytes.toString().trimStart()) : undefined;
}

function isMainLineMessage({ type, isSidechain }: TranscriptRecord): boolean {
  return (type === 'user' || type === 'assistant') && !isSidechain;
}

/** Follows parent links from the newest message. Returns the offset of the record whose link is broken, if any. */
function* linkedRecords(descriptor: number, size: number): Generator<TranscriptRecord, number | undefined> {
  let lastStart: number | undefined;
  let wanted: string | undefined;
  for (const { bytes, start } of backwardLines(descriptor, size)) {
    if (lastStart && lastStart - start - bytes.length > MAX_GAP_BYTES) break;
    // Looking for the id in the bytes spares the parsing of other branches.
    if (wanted && !bytes.includes(wanted)) continue;
    const record = parse(bytes);
    if (!record || !(wanted ? record.uuid === wanted : isMainLineMessage(record))) continue;
    yield record;
    lastStart = start;
    // The record after a compaction has a null parent, and a logical one.
    const parent = record.parentUuid ?? record.logicalParentUuid ?? record.parentUuid;
    if (parent === null) return undefined;
    if (typeof parent !== 'string' || !parent) break;
    wanted = parent;
  }
  return lastStart;
}

/**
 * The records of the live branch of a Claude Code transcript, newest first. Past a broken link, which Claude Code
 * sometimes writes, the order of the file is all there is to go by.
 */
export function* newestRecords(path: string): Generator<TranscriptRecord> {
  const descriptor = openSync(path, 'r');
  try {
    const brokenAt = yield* linkedRecords(descriptor, fstatSync(descriptor).size);
    for (const { bytes } of backwardLines(descriptor, brokenAt ?? 0)) {
      const record = parse(bytes);
      if (record) yield record;
    }
  } finally {
    closeSync(descriptor);
  }
}
