// The briefing of each part: what a whole review would be told, its own files, and the names of the others.
import { groupBy } from '../../domain/collections.ts';
import { quotePath } from '../../domain/material/line-format.ts';
import { plural } from '../../domain/text/plain.ts';
import type { Splitter } from '../launch/options.ts';
import type { ShownFile } from './examine.ts';
import { splitFiles } from './split.ts';

/** The most bytes of files in one prompt, however long the window: reviewers miss more as a prompt grows. */
const MOST_PART_BYTES = 120_000;
/** For a window so small that the instructions all but fill it. */
const LEAST_PART_BYTES = 2000;
/** The list of other files is bounded, or the cost of a review would grow with the square of its size. */
const MOST_LIST_BYTES = 10_000;
const LIST_SHARE_OF_PROMPT = 0.1;
/** For the sentences around that list. */
const PART_NOTE_BYTES = 500;

/** Writes a briefing that shows `files`, with `partNote` above them. */
type WriteBriefing = (files: readonly ShownFile[], partNote?: string) => string;

const directoryOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

/** Names the paths in turn until `room` is used, and counts the rest. */
function listWithin(paths: readonly string[], room: number): string {
  const named: string[] = [];
  let left = room;
  for (const path of paths) {
    const quoted = quotePath(path);
    left -= Buffer.byteLength(quoted) + ', '.length;
    if (left < 0) break;
    named.push(quoted);
  }
  const rest = paths.length - named.length;
  return [...named, ...(rest > 0 ? [`${rest} more`] : [])].join(', ');
}

function partNote(number: number, parts: readonly string[][], partsOf: Map<string, unknown[]>, room: number): string {
  const own = new Set(parts[number - 1]);
  const near = new Set([...own].map(directoryOf));
  const others = [...partsOf.keys()].filter((path) => !own.has(path));
  const byNearness = groupBy(others, (path) => near.has(directoryOf(path)));
  const nearestFirst = [...(byNearness.get(true) ?? []), ...(byNearness.get(false) ?? [])];
  const split = [...own].filter((path) => (partsOf.get(path)?.length ?? 0) > 1);
  return [
    `This is part ${number} of ${parts.length}. The other parts are reviewed separately, so report only what this one shows.`,
    split.length > 0 && `Other parts have the rest of ${listWithin(split, room / 4)}.`,
    others.length > 0 && `They also show: ${listWithin(nearestFirst, split.length > 0 ? (room * 3) / 4 : room)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function splitterFor(files: readonly ShownFile[], write: WriteBriefing): Splitter {
  return ({ briefingBytes, pairsTests }) => {
    const frameBytes = Buffer.byteLength(write([]));
    const within = (bytes: number): number => Math.min(MOST_PART_BYTES, Math.max(LEAST_PART_BYTES, bytes));
    if (files.reduce((sum, { bytes }) => sum + bytes, 0) <= within(briefingBytes - frameBytes)) return undefined;
    const listBytes = Math.min(MOST_LIST_BYTES, briefingBytes * LIST_SHARE_OF_PROMPT);
    const shares = splitFiles(files, within(briefingBytes - frameBytes - listBytes - PART_NOTE_BYTES), pairsTests);
    const paths = shares.map((share) => [...new Set(share.map(({ path }) => path))]);
    const partsOf = groupBy(paths.flat(), (path) => path);
    const parts = shares.map((share, index) => ({
      number: index + 1,
      material: write(share, partNote(index + 1, paths, partsOf, listBytes)),
      paths: paths[index] ?? [],
    }));
    const overview =
      `The whole is too large for one prompt, so it was split into ${parts.length} parts. Below are at most the lines ` +
      `around the reviewers' findings. It has ${plural(partsOf.size, 'file')}: ${listWithin([...partsOf.keys()], listBytes)}.`;
    return { overview: write([], overview), parts };
  };
}
