import type { TextIndex } from './text-index.ts';
import { NEXT_FILE } from './view.ts';

// Lengths leave out whitespace.
const MAX_GAP_CHARS = 2000;
const MAX_PIECES = 8;
const MIN_ANCHOR_CHARS = 8;
const MIN_WORDY_PIECE_CHARS = 4;
const MAX_REPEATS = 2000;

/** "...", alone or in the brackets or comment marks that people put round it. */
const GAP = /\[(?:\.{3}|…)\]|\/\*(?:\.{3}|…)\*\/|(?:\/\/|#)?(?:\.{3,8}|…)/;

export function hasWords(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}

function followFrom(text: string, offset: number, pieces: readonly string[]): boolean {
  let end = offset;
  for (const piece of pieces) {
    const reach = text.slice(end, end + MAX_GAP_CHARS + piece.length);
    const gap = reach.indexOf(piece);
    if (gap < 0 || reach.lastIndexOf(NEXT_FILE, gap) >= 0) return false;
    end += gap + piece.length;
  }
  return true;
}

/** Where the first of the pieces starts, if all of them come shortly before `offset`. */
function leadUpTo(text: string, offset: number, pieces: readonly string[]): number | undefined {
  let start = offset;
  for (const piece of pieces.toReversed()) {
    const reach = text.slice(Math.max(0, start - MAX_GAP_CHARS - piece.length), start);
    const at = reach.lastIndexOf(piece);
    if (at < 0 || reach.includes(NEXT_FILE, at)) return undefined;
    start -= reach.length - at;
  }
  return start;
}

/** Any text holds a few short words in some order, so a quote stitched from such scraps is not looked for. */
function offsetsWithGaps(index: TextIndex, pieces: readonly string[]): number[] {
  if (pieces.length === 1) return index.offsetsOf(pieces[0] ?? '', MAX_REPEATS);
  const hasScraps = pieces.some((piece) => piece.length < MIN_WORDY_PIECE_CHARS && hasWords(piece));
  if (pieces.length > MAX_PIECES || hasScraps) return [];
  const [anchor] = pieces
    .flatMap((piece, position) =>
      piece.length < MIN_ANCHOR_CHARS ? [] : { piece, position, offsets: index.offsetsOf(piece, MAX_REPEATS) },
    )
    .sort((a, b) => a.offsets.length - b.offsets.length);
  if (!anchor) return [];
  const before = pieces.slice(0, anchor.position);
  const after = pieces.slice(anchor.position + 1);
  return anchor.offsets
    .filter((at) => followFrom(index.text, at + anchor.piece.length, after))
    .flatMap((at) => leadUpTo(index.text, at, before) ?? []);
}

/** Where a squeezed quote starts in a view's text. Its dots are first taken as they stand, as in `f(...args)`. */
export function findQuote(index: TextIndex, quote: string): number[] {
  const whole = index.offsetsOf(quote, MAX_REPEATS);
  if (whole.length > 0 || !GAP.test(quote)) return whole;
  const pieces = quote.split(GAP).filter((piece) => piece !== '');
  return offsetsWithGaps(index, pieces);
}
