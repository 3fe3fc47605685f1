// The form in which `amicus review` shows files to models, and in which the evidence checker reads them back:
//
//   === "src/pay.ts" (changed) ===
//   11| kept
//   -| removed
//   +12| added
//   @@
//   p3| a line on the third page of a PDF
//
// Every line of a file stands behind a gutter and every path is a JSON string, so neither can forge a header.
import { parseJson } from '../json.ts';

export type Change = 'added' | 'changed' | 'deleted' | 'renamed' | 'copied' | 'whole file';

export interface MaterialLine {
  /** `gap` stands where lines are skipped, and its text names the enclosing function, if that is known. */
  kind: 'kept' | 'added' | 'removed' | 'gap';
  text: string;
  /** In the new file. */
  number?: number;
  /** A PDF's lines have a page, and no number. */
  page?: number;
}

export interface MaterialFile {
  path: string;
  change: Change;
  /** The path before a rename or a copy. */
  from?: string;
  /** The file's new mode, when that changed. */
  mode?: string;
  /** The change is in the index, and the working tree no longer has it. */
  isStagedOnly?: boolean;
  lines: MaterialLine[];
}

export const MATERIAL_LEGEND =
  'Each file starts with a === line. Then "12| " is line 12, "+12| " is line 12 and is new, "-| " is a removed line, ' +
  'and "@@" stands for lines that are not shown.';

export const PDF_LEGEND = 'In a PDF, "p3| " is a line of page 3, and its figures are not shown.';

/** What a model or an editor may take for the end of a line. */
const LINE_BREAKS = /[\n\v\f\r\u0085\u2028\u2029]/g;
const HEADER = /^=== ("(?:[^"\\]|\\.){1,4096}") \(.*\) ===$/;
const GUTTER = /^(?:([+p]?)(\d{1,9})|-)\|/;

export function quotePath(path: string): string {
  const escaped = (mark: string): string => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(path).replace(LINE_BREAKS, escaped);
}

export function writeLine({ kind, text, number, page }: MaterialLine): string {
  const kept = page ? `p${page}|` : `${number}|`;
  const gutter = { gap: '@@', removed: '-|', added: `+${number}|`, kept }[kind];
  return text === '' ? gutter : `${gutter} ${text.replace(LINE_BREAKS, ' ').replaceAll('\0', '␀')}`;
}

export function writeMaterialFile({ path, change, from, mode, isStagedOnly, lines }: MaterialFile): string {
  const detail = [
    from ? `${change} from ${quotePath(from)}` : change,
    mode && `mode now ${mode}`,
    isStagedOnly && 'as staged for the next commit; the working tree differs',
  ]
    .filter(Boolean)
    .join(', ');
  return `=== ${quotePath(path)} (${detail}) ===\n${lines.map((line) => `${writeLine(line)}\n`).join('')}`;
}

/** Splits the lines before each gap. A whole file has no gap, so it is one hunk. */
export function hunksOf(lines: readonly MaterialLine[]): MaterialLine[][] {
  const hunks: MaterialLine[][] = [];
  for (const line of lines) {
    if (line.kind === 'gap' || hunks.length === 0) hunks.push([]);
    hunks.at(-1)?.push(line);
  }
  return hunks;
}

/** The path, if this line is a file's header. */
export function readMaterialHeader(text: string): string | undefined {
  const literal = HEADER.exec(text)?.[1];
  return literal && (parseJson(literal) as string | undefined);
}

export function readMaterialLine(text: string): MaterialLine | undefined {
  if (text.startsWith('@@')) return { kind: 'gap', text: text.slice(3) };
  const [gutter, mark, digits] = GUTTER.exec(text) ?? [];
  if (gutter === undefined) return undefined;
  const content = text.slice(gutter.length + 1);
  if (digits === undefined) return { kind: 'removed', text: content };
  if (mark === 'p') return { kind: 'kept', text: content, page: Number(digits) };
  return { kind: mark ? 'added' : 'kept', text: content, number: Number(digits) };
}
