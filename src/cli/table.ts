import stringWidth from 'fast-string-width';
import { oneLine } from '../domain/text/plain.ts';
import { colours } from './colours.ts';

/** Aligned columns under a dim head. Cells are made safe for a terminal here. */
export function formatTable(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const cells = [head, ...rows].map((row) => row.map(oneLine));
  const widths = head.map((_, column) =>
    cells.reduce((most, row) => Math.max(most, stringWidth(row[column] ?? '')), 0),
  );
  const pad = (cell: string, column: number): string => cell + ' '.repeat((widths[column] ?? 0) - stringWidth(cell));
  const [first, ...rest] = cells.map((row) => row.map(pad).join('  ').trimEnd());
  return [colours.dim(first), ...rest].join('\n');
}
