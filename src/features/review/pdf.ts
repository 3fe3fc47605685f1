// The text of PDF files. The library is large, so it loads only when there is one to read.
// unpdf is held at 1.7.0, because later versions need Node 22.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { AmicusError, badArgs, messageOf } from '../../domain/errors.ts';
import type { DiffFile } from '../../domain/material/diff.ts';
import { isPdfPath } from '../../domain/material/file-kinds.ts';
import type { MaterialLine } from '../../domain/material/line-format.ts';
import { MEGABYTE } from '../../domain/units.ts';
import { readUserBytes } from '../../store/files/user-file.ts';

const MAX_PDF_BYTES = 50 * MEGABYTE;
const NO_TEXT = '[This page has no text. It may be blank, or an image.]';
const UNREADABLE = '[unreadable]';
/** What a glyph becomes when its font does not say which character it is. */
const UNMAPPED = /[^\P{Cc}\t\n\r]|\ufffd/gu;
const UNMAPPED_RUNS = new RegExp(`(?:${UNMAPPED.source})+`, 'gu');
/** A formula may lose a few symbols. Past this share, a review would be of some other text. */
const MAX_UNMAPPED_SHARE = 0.1;

interface PdfText {
  pages: string[];
  /** A font relies on one of Adobe's character maps, which are not bundled. The library drops its text in silence. */
  lacksCharacterMap: boolean;
}

/** Stops at the page that passes `maxChars`, since the file is too large by then. */
async function readPages(bytes: Uint8Array, maxChars: number): Promise<PdfText> {
  const { getDocument } = await import('unpdf/pdfjs');
  let lacksCharacterMap = false;
  class BinaryDataFactory {
    async fetch({ kind }: { kind: string }): Promise<never> {
      lacksCharacterMap ||= kind === 'cMapUrl';
      throw new Error('No font data is bundled.');
    }
  }
  // At any other verbosity the library writes its warnings to standard output.
  const loading = getDocument({ data: new Uint8Array(bytes), verbosity: 0, useSystemFonts: true, BinaryDataFactory });
  try {
    const document = await loading.promise;
    const pages: string[] = [];
    for (let chars = 0; pages.length < document.numPages && chars <= maxChars; ) {
      const { items } = await (await document.getPage(pages.length + 1)).getTextContent();
      const text = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('');
      pages.push(/[\p{L}\p{N}]/u.test(text) || text.match(UNMAPPED) ? text.trim() : '');
      chars += text.length;
    }
    return { pages, lacksCharacterMap };
  } finally {
    await loading.destroy();
  }
}

/** Its text is there for a reader, so unlike a scan it cannot be left out as binary. */
class UndecodablePdf extends AmicusError {
  constructor(path: string) {
    super(
      'BAD_ARGS',
      `${path} has text that amicus cannot decode, because its fonts do not carry their character maps.`,
      'Export it again with its fonts embedded, or save it as text.',
    );
  }
}

function unmappedShare(pages: readonly string[]): number {
  const text = pages.join('').replace(/[ \n]/g, '');
  return (text.match(UNMAPPED)?.length ?? 0) / Math.max(1, text.length);
}

function pagesWhere(pages: readonly string[], holds: (text: string) => unknown): string {
  return pages.flatMap((text, index) => (holds(text) ? index + 1 : [])).join(', ');
}

async function readPdf(root: string, path: string, maxChars: number): Promise<string[]> {
  const { pages, lacksCharacterMap } = await readPages(
    readUserBytes(join(root, path), 'The PDF', MAX_PDF_BYTES),
    maxChars,
  ).catch((error) => {
    throw error?.name === 'PasswordException'
      ? badArgs(`${path} needs a password.`, 'Save a copy without one, and name that.')
      : badArgs(`${path} cannot be read as a PDF: ${messageOf(error)}`, 'Export it again, or save it as text.');
  });
  if (lacksCharacterMap || unmappedShare(pages) > MAX_UNMAPPED_SHARE) throw new UndecodablePdf(path);
  if (pages.some(Boolean)) return pages;
  throw badArgs(
    `${path} has no text. It may be a scan, and amicus does not read images.`,
    'Run OCR on it, as with ocrmypdf, or save the document as text.',
  );
}

interface PdfReading {
  root: string;
  maxChars: number;
  /** One of these that cannot be read is an error. Any other, found in a directory, is left out. */
  namedPaths: ReadonlySet<string>;
  onNotice?(text: string): void;
}

async function withText(file: DiffFile, { root, maxChars, namedPaths, onNotice }: PdfReading): Promise<DiffFile> {
  const { path, change } = file;
  try {
    const pages = await readPdf(root, path, maxChars);
    const empty = pagesWhere(pages, (text) => !text);
    if (empty) onNotice?.(`Note: no model sees these pages of ${path}, which have no text: ${empty}.`);
    const garbled = pagesWhere(pages, (text) => text.match(UNMAPPED));
    if (garbled)
      onNotice?.(
        `Note: some characters on these pages of ${path} cannot be decoded, and are sent as ${UNREADABLE}: ${garbled}.`,
      );
    const lines = pages.flatMap((page, index) =>
      (page.replace(UNMAPPED_RUNS, UNREADABLE) || NO_TEXT)
        .split('\n')
        .map((text): MaterialLine => ({ kind: 'kept', text, page: index + 1 })),
    );
    return { path, change, lines, special: pages.join('').length > maxChars ? 'too-large' : undefined };
  } catch (error) {
    if (namedPaths.has(path)) throw error;
    onNotice?.(`Note: ${messageOf(error)}`);
    return { path, change, lines: [], special: error instanceof UndecodablePdf ? 'pdf-fonts' : 'binary' };
  }
}

/** Gives each PDF its text in place of its bytes. Links, and files that cannot be opened, keep their reasons. */
export async function* withPdfText(files: Iterable<DiffFile>, reading: PdfReading): AsyncGenerator<DiffFile> {
  for (const file of files) {
    const wasOpened =
      file.special === undefined ? file.lines.length > 0 : ['binary', 'too-large'].includes(file.special);
    const isPdf = isPdfPath(file.path) && wasOpened && statSync(join(reading.root, file.path)).isFile();
    yield isPdf ? await withText(file, reading) : file;
  }
}
