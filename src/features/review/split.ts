// Shares the files of a large change out among parts, so that related files are read together.
import { compareText, groupBy } from '../../domain/collections.ts';
import { hunksOf, type MaterialLine, writeLine, writeMaterialFile } from '../../domain/material/line-format.ts';
import type { ShownFile } from './examine.ts';
import { rankOf, TEST_RANK } from './size-cap.ts';

/** Files that go into one part together. */
interface Bundle {
  /** Its place in the tree. A test that goes with its source has the source's. */
  path: string;
  rank: number;
  files: ShownFile[];
  bytes: number;
}

const GAP: MaterialLine = { kind: 'gap', text: '' };
/** The most that the line format adds to a line's text. */
const GUTTER_BYTES = 13;
/** A UTF-16 unit takes at most this many bytes in UTF-8. */
const MOST_BYTES_PER_UNIT = 3;

const sumBytes = (items: readonly { bytes: number }[]): number => items.reduce((sum, { bytes }) => sum + bytes, 0);

/** Consecutive items, in runs of at most `room` bytes. */
function runsOf<Item extends { bytes: number }>(items: readonly Item[], room: number): Item[][] {
  const runs: Item[][] = [];
  let left = 0;
  for (const item of items) {
    if (runs.length === 0 || item.bytes > left) {
      runs.push([]);
      left = room;
    }
    runs.at(-1)?.push(item);
    left -= item.bytes;
  }
  return runs;
}

interface Block {
  lines: MaterialLine[];
  bytes: number;
}

function blockOf(lines: MaterialLine[]): Block {
  const bytesOf = (line: MaterialLine): number => Buffer.byteLength(writeLine(line)) + 1;
  return { lines, bytes: lines.reduce((sum, line) => sum + bytesOf(line), 0) };
}

/** Cuts before each line that follows an empty one and is not indented, which is mostly between definitions. */
function paragraphsOf(lines: readonly MaterialLine[]): MaterialLine[][] {
  const found: MaterialLine[][] = [];
  for (const [index, line] of lines.entries()) {
    if (index === 0 || (lines[index - 1]?.text === '' && /^\S/.test(line.text))) found.push([]);
    found.at(-1)?.push(line);
  }
  return found;
}

/** Each slice keeps the line's number. */
function slicesOf(line: MaterialLine, room: number): MaterialLine[] {
  const units = Math.max(1, Math.floor((room - GUTTER_BYTES) / MOST_BYTES_PER_UNIT) - 1);
  const slices = line.text.match(new RegExp(`[^]{1,${units}}[\\udc00-\\udfff]?`, 'g')) ?? [''];
  return slices.map((text) => ({ ...line, text }));
}

/** A file is cut between hunks. Only a hunk that is too large by itself is cut further, and as little as will do. */
function piecesOf(file: ShownFile, room: number): ShownFile[] {
  if (file.bytes <= room) return [file];
  const header = writeMaterialFile({ ...file.material, lines: [GAP, GAP] });
  const left = Math.max(room / 2, room - Buffer.byteLength(header) - 1);
  const cutIfLarge =
    (cut: (lines: MaterialLine[]) => MaterialLine[][]) =>
    (block: Block): Block[] =>
      block.bytes > left ? cut(block.lines).map(blockOf) : [block];
  const blocks = hunksOf(file.material.lines)
    .map(blockOf)
    .flatMap(cutIfLarge(paragraphsOf))
    .flatMap(cutIfLarge((lines) => lines.map((line) => [line])))
    .flatMap(cutIfLarge((lines) => lines.flatMap((line) => slicesOf(line, left)).map((slice) => [slice])));
  return runsOf(blocks, left).map((run, index, { length }) => {
    const own = run.flatMap((block) => block.lines);
    const lines = [...(index > 0 && own[0]?.kind !== 'gap' ? [GAP] : []), ...own, ...(index < length - 1 ? [GAP] : [])];
    const material = { ...file.material, lines };
    const text = writeMaterialFile(material);
    return { ...file, material, text, bytes: Buffer.byteLength(text) + 1 };
  });
}

/** "pay" for pay.ts, pay.test.ts, test_pay.py, pay_test.go and PayTest.java. */
function subjectOf(path: string): string {
  const [stem = ''] = path.slice(path.lastIndexOf('/') + 1).split('.');
  return stem.replace(/^test_|_(?:test|spec)$|(?<=.)(?:Tests?|Spec)$/, '').toLowerCase();
}

const directoriesOf = (path: string): string[] => path.split('/').slice(0, -1);

/** Of the sources with the test's name, the one with most directory names in common, unless that is a tie. */
function sourceOf(test: string, namesakes: readonly string[]): string | undefined {
  const own = new Set(directoriesOf(test));
  const shared = (path: string): number => directoriesOf(path).filter((name) => own.has(name)).length;
  const [best, second] = namesakes.toSorted((a, b) => shared(b) - shared(a));
  return best && second && shared(best) === shared(second) ? undefined : best;
}

/** With more files of one name than this, the name says nothing of which belong together. */
const MOST_NAMESAKES = 20;

/** pay.c goes with pay.h, and with `pairsTests` also with test/pay_test.c. */
function bundlesOf(files: readonly ShownFile[], room: number, pairsTests: boolean): Bundle[] {
  const sources = files.filter((file) => rankOf(file) === 0).map(({ path }) => path);
  const bySubject = groupBy(new Set(sources), subjectOf);
  const placed = files.map((file) => {
    const namesakes = pairsTests && rankOf(file) === TEST_RANK ? bySubject.get(subjectOf(file.path)) : undefined;
    const source = namesakes && namesakes.length <= MOST_NAMESAKES ? sourceOf(file.path, namesakes) : undefined;
    return { file, rank: source ? 0 : rankOf(file), path: (source ?? file.path).replace(/(?<=[^/])\.[^/]*$/, '') };
  });
  return [...groupBy(placed, ({ rank, path }) => `${rank} ${path}`).values()].flatMap((group) => {
    const { rank = 0, path = '' } = group[0] ?? {};
    const pieces = group.flatMap(({ file }) => piecesOf(file, room));
    return runsOf(pieces, room).map((run) => ({ path, rank, files: run, bytes: sumBytes(run) }));
  });
}

/** Each directory that fits one part stays whole. A larger one is taken apart by its subdirectories. */
function byDirectory(bundles: readonly Bundle[], room: number, depth = 0): Bundle[][] {
  if (sumBytes(bundles) <= room) return [[...bundles]];
  return [...groupBy(bundles, ({ path }) => directoriesOf(path)[depth])].flatMap(([directory, inside]) =>
    directory === undefined ? runsOf(inside, room) : byDirectory(inside, room, depth + 1),
  );
}

/**
 * Gives the files of each part, at most `room` bytes of them. Source comes first, then tests, then prose and data, then
 * what was deleted. With `pairsTests`, a test goes with its source instead.
 */
export function splitFiles(files: readonly ShownFile[], room: number, pairsTests: boolean): ShownFile[][] {
  const bundles = bundlesOf(files, room, pairsTests).sort((a, b) => a.rank - b.rank || compareText(a.path, b.path));
  const parts: { files: ShownFile[]; bytes: number }[] = [];
  for (const ofRank of groupBy(bundles, ({ rank }) => rank).values()) {
    // Room in an earlier part would put these files ahead of more important ones.
    const firstOpen = parts.length - 1;
    for (const group of byDirectory(ofRank, room)) {
      const bytes = sumBytes(group);
      const own = group.flatMap((bundle) => bundle.files);
      const part = parts.find((open, index) => index >= firstOpen && open.bytes + bytes <= room);
      if (part) Object.assign(part, { files: [...part.files, ...own], bytes: part.bytes + bytes });
      else parts.push({ files: own, bytes });
    }
  }
  return parts.map((part) => part.files);
}
