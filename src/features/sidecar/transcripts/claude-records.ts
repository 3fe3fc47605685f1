import { closeSync, fstatSync, openSync } from 'node:fs';
import { MEGABYTE } from '../../../domain/units.ts';
import { backwardLines, parseRecord } from './backward-lines.ts';

/** A line of a Claude Code transcript. The format is not ours, so no field is taken on trust. */
export interface TranscriptRecord {
  type?: unknown;
  uuid?: unknown;
  parentUuid?: unknown;
  logicalParentUuid?: unknown;
  isMeta?: unknown;
  isSidechain?: unknown;
  isCompactSummary?: unknown;
  timestamp?: unknown;
  cwd?: unknown;
  attachment?: {
    type?: unknown;
    commandMode?: unknown;
    prompt?: unknown;
    isMeta?: unknown;
    origin?: { kind?: unknown } | null;
  } | null;
  message?: { content?: unknown } | null;
}

/** How far back a parent is looked for before its link counts as broken. */
const MAX_GAP_BYTES = 64 * MEGABYTE;

function isMainLineMessage({ type, isSidechain, attachment }: TranscriptRecord): boolean {
  return (type === 'user' || type === 'assistant' || attachment?.type === 'queued_command') && !isSidechain;
}

/** A `!` command can be recorded with no parent, as if the conversation began with it. */
function opensLocalCommand({ message }: TranscriptRecord): boolean {
  return /^(?:"|\[\{(?:"type":"text",)?"text":")(?:<bash-|<local-command-caveat>|Caveat: )/.test(
    JSON.stringify(message?.content) ?? '',
  );
}

/** Follows parent links from the newest message. Returns the offset of the record whose link is broken, if any. */
function* linkedRecords(descriptor: number, size: number): Generator<TranscriptRecord, number | undefined> {
  let lastStart: number | undefined;
  let wanted: string | undefined;
  for (const { bytes, start } of backwardLines(descriptor, size)) {
    if (lastStart && lastStart - start - bytes.length > MAX_GAP_BYTES) break;
    // Looking for the id in the bytes spares the parsing of other branches.
    if (wanted && !bytes.includes(wanted)) continue;
    const record = parseRecord<TranscriptRecord>(bytes);
    if (!record || !(wanted ? record.uuid === wanted : isMainLineMessage(record))) continue;
    yield record;
    lastStart = start;
    // The record after a compaction has a null parent, and a logical one.
    const parent = record.parentUuid ?? record.logicalParentUuid ?? record.parentUuid;
    if (parent === null && !opensLocalCommand(record)) return undefined;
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
      const record = parseRecord<TranscriptRecord>(bytes);
      if (record) yield record;
    }
  } finally {
    closeSync(descriptor);
  }
}
