import type { ChalkInstance } from 'chalk';
import { colours, stderrColours } from '../colours.ts';

/** Where text is laid out. Off a terminal there is no limit, and nothing is cut. */
export interface Screen {
  readonly columns: number;
  readonly rows: number;
  colours: ChalkInstance;
  /** In terminal columns, of which a CJK character or an emoji takes two. */
  measure(text: string): number;
}

export interface Cell {
  text: string;
  paint?(text: string): string;
}

export interface Column {
  right?: boolean;
  /** It may be narrowed to this when the screen is too small. */
  least?: number;
}

export async function screenOf(stream: NodeJS.WriteStream): Promise<Screen> {
  const palette = stream === process.stderr ? stderrColours : colours;
  if (!stream.isTTY) return { columns: Infinity, rows: Infinity, colours: palette, measure: (text) => text.length };
  // The width tables are slow to load, and a script that reads a pipe has no use for them.
  const { default: measure } = await import('fast-string-width');
  return {
    // The last column stays empty, because some terminals wrap as soon as it is written.
    get columns(): number {
      return (stream.columns || 80) - 1;
    },
    get rows(): number {
      return stream.rows || 24;
    },
    colours: palette,
    measure,
  };
}

/** One line of plain text, cut between characters to at most `width` columns. */
export function fit(text: string, width: number, { measure }: Screen): string {
  if (measure(text) <= width) return text;
  let kept = '';
  let used = 1;
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    used += measure(segment);
    if (used > width) break;
    kept += segment;
  }
  return width < 1 ? '' : `${kept}…`;
}

/** Each column as wide as its widest cell. While the screen is too small, the widest that may be narrowed gives way. */
function columnWidths(rows: readonly Cell[][], columns: readonly Column[], gap: number, screen: Screen): number[] {
  const widths = columns.map((_, index) =>
    rows.reduce((most, row) => Math.max(most, screen.measure(row[index]?.text ?? '')), 0),
  );
  for (let excess = widths.reduce((sum, width) => sum + width + gap, -gap) - screen.columns; excess > 0; excess--) {
    const spare = widths.map((width, index) => width - (columns[index]?.least ?? width));
    const widest = spare.indexOf(Math.max(...spare));
    if ((spare[widest] ?? 0) <= 0) break;
    widths[widest] = (widths[widest] ?? 0) - 1;
  }
  return widths;
}

/** Aligned lines, none of them wider than the screen. Cells hold one line of plain text. */
export function layOut(rows: readonly Cell[][], columns: readonly Column[], screen: Screen): string[] {
  const gap = screen.columns < 60 ? 1 : 2;
  const widths = columnWidths(rows, columns, gap, screen);
  return rows.map((row) => {
    let room = screen.columns;
    const cells = widths.map((natural, index) => {
      const { text = '', paint = String } = row[index] ?? {};
      const width = Math.max(0, Math.min(natural, room));
      room -= width + gap;
      const shown = fit(text, width, screen);
      const padding = ' '.repeat(width - screen.measure(shown));
      const painted = shown && paint(shown);
      return columns[index]?.right ? padding + painted : painted + padding;
    });
    return cells.join(' '.repeat(gap)).trimEnd();
  });
}

export function statusPaint(status: string, { colours: palette }: Screen): ChalkInstance {
  if (status === 'complete') return palette.green;
  if (status === 'running') return palette.cyan;
  if (status === 'skipped') return palette.dim;
  return ['partial', 'aborted', 'stalled'].includes(status) ? palette.yellow : palette.red;
}
