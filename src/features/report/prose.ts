// The part of Markdown that a report keeps from a model's text: paragraphs, lists, tables, bold and code. All else,
// links, images and HTML included, stays text. A full parser would cost every council run its import.

export interface Span {
  kind: 'text' | 'code' | 'strong';
  text: string;
}

export type Block =
  | { kind: 'paragraph' | 'heading' | 'code'; text: string }
  | { kind: 'list'; start: number | undefined; items: string[] }
  | { kind: 'table'; head: string[]; rows: string[][] };

const FENCE = /^\s{0,8}(`{3,}|~{3,})(?=[^`]*$)/;
const HEADING = /^ {0,3}#{1,6} +/;
const LIST_MARKER = /^\s{0,8}(?:[-*+]|(\d{1,6})[.)]) +/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[ |:-]+$/;
const RULE = /^ {0,3}[-*_]{3,80}\s{0,80}$/;

export function parseSpans(text: string): Span[] {
  return text.split(/(`[^`\n]{1,500}`|\*\*[^*`\s][^*`\n]{0,300}\*\*)/).flatMap((piece, index): Span[] => {
    if (index % 2 === 0) return piece ? [{ kind: 'text', text: piece }] : [];
    return [
      piece.startsWith('`') ? { kind: 'code', text: piece.slice(1, -1) } : { kind: 'strong', text: piece.slice(2, -2) },
    ];
  });
}

function cellsOf(row: string): string[] {
  const cells = row
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/);
  return cells.map((cell) => cell.trim().replaceAll('\\|', '|'));
}

/** Whether the line belongs to a table. The rule under a table's head turns the line before it into that head. */
function addToTable(blocks: Block[], line: string): boolean {
  const last = blocks.at(-1);
  if (last?.kind === 'table' && line.includes('|')) {
    const cells = cellsOf(line);
    // Cells past the last column join it, so that no text is lost.
    const extra = cells.splice(last.head.length - 1);
    last.rows.push([...cells, extra.join(' | ')]);
    return true;
  }
  if (last?.kind !== 'paragraph' || !TABLE_RULE.test(line)) return false;
  const headAt = last.text.lastIndexOf('\n') + 1;
  const head = cellsOf(last.text.slice(headAt));
  if (head.length !== cellsOf(line).length) return false;
  if (headAt > 0) last.text = last.text.slice(0, headAt - 1);
  else blocks.pop();
  blocks.push({ kind: 'table', head, rows: [] });
  return true;
}

function addLine(blocks: Block[], line: string, afterBlank: boolean): void {
  const last = blocks.at(-1);
  const marker = LIST_MARKER.exec(line);
  if (HEADING.test(line)) {
    const text = line.replace(HEADING, '').replaceAll('**', '').trim();
    if (text) blocks.push({ kind: 'heading', text });
  } else if (marker) {
    const start = marker[1] ? Number(marker[1]) : undefined;
    const item = line.slice(marker[0].length);
    if (last?.kind === 'list' && (last.start === undefined) === (start === undefined)) last.items.push(item);
    else blocks.push({ kind: 'list', start, items: [item] });
  } else if (last?.kind === 'list' && (!afterBlank || line.startsWith('  '))) {
    last.items.push(`${last.items.pop()} ${line.trim()}`);
  } else if (last?.kind === 'paragraph' && !afterBlank) {
    last.text += `\n${line.trim()}`;
  } else {
    blocks.push({ kind: 'paragraph', text: line.trim() });
  }
}

export function parseProse(text: string): Block[] {
  const blocks: Block[] = [];
  let code: { fence: string; lines: string[] } | undefined;
  let afterBlank = true;
  for (const line of text.split('\n')) {
    const fence = FENCE.exec(line)?.[1];
    if (code && fence?.startsWith(code.fence)) {
      blocks.push({ kind: 'code', text: code.lines.join('\n') });
      code = undefined;
    } else if (code) code.lines.push(line);
    else if (fence) code = { fence, lines: [] };
    else if (line.trim() && !RULE.test(line)) {
      if (afterBlank || !addToTable(blocks, line)) addLine(blocks, line, afterBlank);
      afterBlank = false;
    } else afterBlank = true;
  }
  return code ? [...blocks, { kind: 'code', text: code.lines.join('\n') }] : blocks;
}
