// GitHub takes a thread only on the lines that its own diff shows, and a range only within one hunk.
import type { SuggestedEdit } from '../../domain/documents/scoring/finding.ts';
import { readDiffFiles } from '../../domain/material/diff.ts';
import { hunksOf, type MaterialLine } from '../../domain/material/line-format.ts';
import { decodeBytes } from '../../domain/text/decode.ts';

export class DiffLines {
  readonly #hunks = new Map<string, MaterialLine[][]>();
  readonly #oldPaths = new Set<string | undefined>();

  constructor(diff: Uint8Array) {
    for (const { path, from, lines } of readDiffFiles(decodeBytes(diff), Infinity)) {
      this.#hunks.set(path, hunksOf(lines));
      this.#oldPaths.add(from);
    }
  }

  touches(path: string): boolean {
    return this.#hunks.has(path) || this.#oldPaths.has(path);
  }

  /** The text of the lines, if one hunk shows them all. */
  #textOf(path: string, first: number, last: number): string[] | undefined {
    return this.#hunks
      .get(path)
      ?.map((hunk) => hunk.filter(({ number = 0 }) => number >= first && number <= last).map(({ text }) => text))
      .find(({ length }) => length === last - first + 1);
  }

  shows(path: string, line: number): boolean {
    return this.#textOf(path, line, line) !== undefined;
  }

  /** The last line that the edit replaces, if the diff shows its lines where and as the edit has them. */
  lastLineOf({ path, line, old }: SuggestedEdit): number | undefined {
    const expected = old.split('\n');
    const last = line + expected.length - 1;
    const isThere = this.#textOf(path, line, last)?.every((text, at) => text.trimEnd() === expected[at]?.trimEnd());
    return isThere ? last : undefined;
  }
}
