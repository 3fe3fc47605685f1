import type { SourceLine } from './source-lines.ts';
import { bareProse, squeeze } from './spellings.ts';
import { TextIndex } from './text-index.ts';

/** A quote has no whitespace left, so none can span these. A `...` may span skipped lines, but not two files. */
const SKIPPED_LINES = ' ';
export const NEXT_FILE = '\n';

const PIECES_PER_CHUNK = 4096;

/** `shown` is the text as it stands; `after` and `before` are a change's two sides, and `after` has bare prose. */
export type Side = 'shown' | 'after' | 'before';

export interface Place {
  path?: string;
  line?: number;
  page?: number;
  kind: SourceLine['kind'];
}

function textOn(side: Side, { kind, path, text }: SourceLine): string | undefined {
  if (side === 'shown') return text;
  if (path === undefined) return side === 'after' ? bareProse(text) : undefined;
  return kind === (side === 'after' ? 'removed' : 'added') ? undefined : text;
}

/** One side of the sources as a single string with no whitespace, and the place that each offset came from. */
export class View {
  readonly index: TextIndex;
  private readonly starts: number[] = [];
  private readonly places: Place[] = [];

  constructor(side: Side, lines: Iterable<SourceLine>) {
    const chunks: string[] = [];
    const pieces: string[] = [];
    let length = 0;
    let removed: Place[] = [];
    let lastNumber: number | undefined;
    for (const source of lines) {
      const { kind, path, number, page } = source;
      const isNewFile = this.places.length === 0 || path !== this.places.at(-1)?.path;
      // A removed line is placed on the line that now stands there, or else on the one above.
      if (kind !== 'removed') {
        if (number !== undefined) for (const place of removed) place.line = number;
        removed = [];
        lastNumber = number;
      }
      const solid = squeeze(textOn(side, source) ?? '');
      const piece = `${isNewFile ? NEXT_FILE : ''}${kind === 'gap' ? SKIPPED_LINES + solid + SKIPPED_LINES : solid}`;
      if (piece === '') continue;
      if (isNewFile || path !== undefined) {
        const place = { path, kind, line: lastNumber, page };
        this.starts.push(length);
        this.places.push(place);
        if (kind === 'removed') removed.push(place);
      }
      length += piece.length;
      if (pieces.push(piece) === PIECES_PER_CHUNK) chunks.push(pieces.splice(0).join(''));
    }
    this.index = new TextIndex([...chunks, ...pieces].join(''));
  }

  placeAt(offset: number): Place {
    let low = 0;
    let high = this.starts.length - 1;
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return this.places[low] ?? { kind: 'kept' };
  }
}
