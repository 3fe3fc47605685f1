import { oneLine, plainText } from '../../domain/text/plain.ts';
import { type Block, parseProse, parseSpans } from './prose.ts';

// GitHub turns these words into links and notifications even when they are escaped; only code is left alone.
const LINKING_WORD = /\/\/\S|www\.|@\S|#\d/i;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
// An underscore between two letters or digits is never emphasis, and snake_case reads better left alone.
const MARKUP = /[<>\\`*[\]|~$]|&(?=#?\w)|(?<![a-z\d])_|_(?![a-z\d])/gi;

function escapeMarkup(text: string): string {
  return text.replace(MARKUP, (mark) => ENTITIES[mark] ?? `\\${mark}`);
}

/** A code span, on one line. Text that a table or a lax renderer could cut out of a span is escaped instead. */
export function markdownCode(text: string): string {
  const line = oneLine(text);
  if (line === '') return '';
  if (!/[|`]|<[a-z/!?]|]\(/i.test(line)) return `\`${line}\``;
  // Outside a span, only a space keeps an address or a mention from linking.
  return escapeMarkup(line.replace(/(?<=@(?=\S)|#(?=\d)|\/(?=\/\S)|www(?=\.))/gi, ' '));
}

function escapeWords(text: string): string {
  return text.replace(/\S+/g, (word) => (LINKING_WORD.test(word) ? markdownCode(word) : escapeMarkup(word)));
}

/** One line of a model's or user's text, safe anywhere in Markdown, a table cell included. Code and bold survive. */
export function markdownText(text: string): string {
  const pieces = parseSpans(oneLine(text)).map((span) => {
    if (span.kind === 'code') return markdownCode(span.text);
    return span.kind === 'strong' ? `**${escapeWords(span.text.trim())}**` : escapeWords(span.text);
  });
  // Two code spans that touch would read as one run of backticks, and pair up differently.
  const parted = pieces.map((piece, index) =>
    piece.startsWith('`') && pieces[index - 1]?.endsWith('`') ? ` ${piece}` : piece,
  );
  return parted.join('').replace(/^[#+=-]|(?<=^\d{1,9})[.)]/, '\\$&');
}

/** A fenced block that nothing inside it can close. */
export function markdownBlock(text: string, language = ''): string {
  const code = plainText(text);
  const longestRun = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}

function blockToMarkdown(block: Block): string {
  if (block.kind === 'list') {
    const marker = (index: number): string => (block.start === undefined ? '-' : `${block.start + index}.`);
    return block.items.map((item, index) => `${marker(index)} ${markdownText(item)}`).join('\n');
  }
  if (block.kind === 'table') {
    const [head = [], ...rows] = [block.head, ...block.rows].map((row) => row.map(markdownText));
    return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
  }
  if (block.kind === 'code') return markdownBlock(block.text);
  // A heading becomes bold, so that a model cannot add a section to the report.
  if (block.kind === 'heading') return `**${markdownText(block.text)}**`;
  return block.text.split('\n').map(markdownText).join('\n');
}

/** Several paragraphs of a model's text. */
export function markdownProse(text: string): string {
  return parseProse(plainText(text)).map(blockToMarkdown).join('\n\n');
}
