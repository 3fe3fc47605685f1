// A model's Markdown, set for a terminal.
import stringWidth from 'fast-string-width';
import { type Block, parseProse, parseSpans } from '../features/report/prose.ts';
import { colours } from './colours.ts';

const MOST_COLUMN_WIDTH = 60;

/** Breaks at spaces to fit a terminal, under a hanging indent. A pipe gets the line whole. */
export function wrapped(text: string, indent: number): string {
  const width = process.stdout.isTTY ? Math.max(30, Math.min(process.stdout.columns || 80, 110) - indent) : Infinity;
  const lines: string[] = [];
  let used = 0;
  for (const word of text.split(' ')) {
    const length = stringWidth(word);
    const fits = lines.length > 0 && used + 1 + length <= width;
    lines.push(fits ? `${lines.pop()} ${word}` : word);
    used = fits ? used + 1 + length : length;
  }
  return lines.join(`\n${' '.repeat(indent)}`);
}

/** Without colour, code keeps its backticks. */
export function styled(text: string): string {
  const spans = parseSpans(text).map(({ kind, text: span }) => {
    if (kind === 'code') return colours.level > 0 ? colours.cyan(span) : `\`${span}\``;
    return kind === 'strong' ? colours.bold(span) : span;
  });
  return spans.join('');
}

/** A column is padded to its widest cell, but one long cell does not stretch every row. */
function tableText(head: string[], rows: string[][]): string {
  const lines = [head.map((cell) => colours.bold(styled(cell))), ...rows.map((row) => row.map(styled))];
  const widths: number[] = [];
  for (const cells of lines)
    for (const [column, cell] of cells.entries())
      widths[column] = Math.min(MOST_COLUMN_WIDTH, Math.max(widths[column] ?? 0, stringWidth(cell)));
  const padded = (cell: string, column: number): string =>
    cell + ' '.repeat(Math.max(0, (widths[column] ?? 0) - stringWidth(cell)));
  return lines.map((cells) => `  ${cells.map(padded).join('   ')}`.trimEnd()).join('\n');
}

function blockText(block: Block): string {
  if (block.kind === 'table') return tableText(block.head, block.rows);
  if (block.kind === 'list') {
    const items = block.items.map((item, index) => {
      const marker = block.start === undefined ? '  - ' : `${block.start + index}. `.padStart(5);
      return marker + wrapped(styled(item), marker.length);
    });
    return items.join('\n');
  }
  if (block.kind === 'code') return block.text.replace(/^/gm, '    ');
  if (block.kind === 'heading') return colours.bold(wrapped(block.text, 0));
  const lines = block.text.split('\n').map((line) => wrapped(styled(line), 0));
  return lines.join('\n');
}

/** `text` has been through `plainText`. */
export function terminalProse(text: string): string {
  return parseProse(text).map(blockText).join('\n\n');
}
