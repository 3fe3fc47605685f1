// Ties an issue to the text of its lines, and finds them again after they have moved.
import type { Anchor } from '../documents/scoring/issue-history.ts';
import type { MaterialLine } from '../material/line-format.ts';
import { oneLine, shorten } from '../text/plain.ts';

const REMOVED = '-| ';
const MAX_LINE_CHARS = 160;
const MAX_CODE_LINES = 8;
/** How far the lines of one quote may lie apart. */
const QUOTE_REACH_LINES = 60;
const NEIGHBOURS = 2;
/** A shorter line, such as a closing brace, is inside most quotes. */
const TELLING_LINE_CHARS = 8;

type Lines = readonly MaterialLine[];

/** 64-bit FNV-1a, in hex. It names things, and proves nothing. */
export function hashOf(...values: unknown[]): string {
  let hash = 0xcbf29ce484222325n;
  for (const character of JSON.stringify(values)) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(character.codePointAt(0) ?? 0)) * 0x100000001b3n);
  }
  return hash.toString(16).padStart(16, '0');
}

function keyOf({ kind, text }: MaterialLine): string {
  if (kind === 'gap') return '';
  const line = oneLine(text);
  const key = line.length > MAX_LINE_CHARS ? `${shorten(line, MAX_LINE_CHARS)}${hashOf(line)}` : line;
  return kind === 'removed' ? REMOVED + key : key;
}

/** A formatter that adds or drops a space has not changed the code. */
function squeezed(text: string): string {
  return text.replace(/\s+/g, '');
}

function quotedIndexes(lines: Lines, line: number, quote: string): number[] {
  const found = lines.findIndex(({ number = 0 }) => number >= line);
  const at = found < 0 ? lines.length : found;
  const start = lines.slice(0, at).findLastIndex(({ kind }) => kind !== 'removed') + 1;
  const near = lines
    .slice(start, line ? at + QUOTE_REACH_LINES : undefined)
    .map(({ kind, text }, offset) => ({ kind, text: squeezed(text), index: start + offset }))
    .filter(({ kind }) => kind !== 'gap');
  const pieces = quote.split(/\n|\.{3}|…/).map((piece) => squeezed(piece.replace(/^\s*(?:[+-]?\d*\||[+-])/, '')));
  const indexes = new Set<number>();
  for (const piece of pieces.filter((each) => /[\p{L}\p{N}]/u.test(each))) {
    const free = near.filter(({ index }) => !indexes.has(index));
    const holders = free.filter(({ text }) => text.includes(piece));
    const holder = holders.find(({ kind }) => kind !== 'removed') ?? holders[0];
    // A reviewer may have joined several lines into one.
    const parts = holder
      ? [holder]
      : free.filter(({ text }) => text.length >= TELLING_LINE_CHARS && piece.includes(text));
    for (const { index } of parts) indexes.add(index);
  }
  if (indexes.size === 0 && lines[at]?.number === line && lines[at].text.trim()) return [at];
  return [...indexes].sort((a, b) => a - b).slice(0, MAX_CODE_LINES);
}

/** The index of the first line of each copy. */
function copiesOf(code: readonly string[], keys: readonly string[]): number[] {
  const [first, ...rest] = code.map(squeezed);
  return keys.flatMap((key, index) => {
    if (key !== first) return [];
    const following = keys.slice(index + 1, index + QUOTE_REACH_LINES * 2);
    return rest.every((line) => following.includes(line)) ? index : [];
  });
}

/** A file is searched once for each of its issues and denials. */
const knownKeys = new WeakMap<Lines, string[]>();

function keysOf(lines: Lines): string[] {
  const keys = knownKeys.get(lines) ?? lines.map((line) => squeezed(keyOf(line)));
  knownKeys.set(lines, keys);
  return keys;
}

function aroundOf(keys: readonly string[], index: number): string {
  const isCode = (key: string): boolean => key !== '' && !key.startsWith(REMOVED.trim());
  const [before, after] = [keys.slice(0, index).filter(isCode), keys.slice(index + 1).filter(isCode)];
  return hashOf(before.slice(-NEIGHBOURS), after.slice(0, NEIGHBOURS));
}

/** The line that a removed one is shown at is the one that now stands there. */
function numberAt(lines: Lines, index: number): number {
  const isNumbered = ({ number }: MaterialLine): boolean => number !== undefined;
  return (lines.slice(index).find(isNumbered) ?? lines.findLast(isNumbered))?.number ?? 0;
}

/** The lines that a quote at `line` covers, or else that line itself. Undefined if the file does not show it. */
export function anchorAt(path: string, lines: Lines, line: number, quote = ''): Anchor | undefined {
  const indexes = quotedIndexes(lines, line, quote);
  const code = indexes.flatMap((index) => lines[index] ?? []).map(keyOf);
  if (indexes[0] === undefined) return undefined;
  const keys = keysOf(lines);
  const copies = copiesOf(code, keys).length;
  return { path, code, ...(copies > 1 && { repeated: { copies, around: aroundOf(keys, indexes[0]) } }) };
}

/** The line at which the code stands now, or undefined if it has changed. `wasAt` chooses among copies. */
export function findAnchor({ code, repeated }: Anchor, lines: Lines, wasAt = 0): number | undefined {
  const keys = keysOf(lines);
  const copies = copiesOf(code, keys);
  const own = repeated ? copies.filter((index) => aroundOf(keys, index) === repeated.around) : [];
  // When a copy is gone, the ones that are left need not be this one.
  const candidates = own.length > 0 || copies.length < (repeated?.copies ?? 0) ? own : copies;
  return candidates.map((index) => numberAt(lines, index)).sort((a, b) => Math.abs(a - wasAt) - Math.abs(b - wasAt))[0];
}

/** Whether a whole file is as the anchor has it: with its lines, and without those that were removed. */
export function isInFile({ code }: Anchor, text: string): boolean {
  const keys = new Set(keysOf(text.split('\n').map((line) => ({ kind: 'kept', text: line }))));
  const holds = (line: string): boolean =>
    line.startsWith(REMOVED) ? !keys.has(squeezed(line.slice(REMOVED.length))) : keys.has(squeezed(line));
  return code.every(holds);
}

/** It leaves the wording out, so that two reviews agree on it even with no memory between them. */
export function fingerprintOf({ path, code }: Anchor, claim: string, taken: ReadonlySet<string>): string {
  for (let ordinal = 0; ; ordinal++) {
    const fingerprint = hashOf(ordinal, path, code[0] === undefined ? claim : squeezed(code[0]));
    if (!taken.has(fingerprint)) return fingerprint;
  }
}
