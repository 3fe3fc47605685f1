// The text of PDF files. The library is large, so it loads only when there is one to read.
// unpdf is held at 1.7.0, because later versions need Node 22.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { badArgs, messageOf } from '../../domain/errors.ts';
import type { DiffFile } from '../../domain/material/diff.ts';
import { isPdfPath } from '../../domain/material/file-kinds.ts';
import type { MaterialLine } from '../../domain/material/line-format.ts';
import { MEGABYTE } from '../../domain/units.ts';
import { readUserBytes } from '../../store/files/user-file.ts';

const MAX_PDF_BYTES = 50 * MEGABYTE;
const NO_TEXT = '[This page has no text. It may be blank, or an image.]';

/** Stops at the page that passes `maxChars`, since the file is too large by then. */
async function readPages(bytes: Uint8Array, maxChars: number): Promise<string[]> {
  const { getDocument } = await import('unpdf/pdfjs');
  // At any other verbosity the library writes its warnings to standard output.
  const loading = getDocument({ data: new Uint8Array(bytes), verbosity: 0, useSystemFonts: true });
  try {
    const document = await loading.promise;
    const pages: string[] = [];
    for (let chars = 0; pages.length < document.numPages && chars <= maxChars; ) {
      const { items } = await (await document.getPage(pages.length + 1)).getTextContent();
      const text = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('');
      // A font with no character map gives only placeholders, which is no more text than a scan has.
      pages.push(/[\p{L}\p{N}]/u.test(text) ? text.trim() : '');
      chars += text.length;
    }
    return pages;
  } finally {
    await loading.destroy();
  }
}

async function readPdf(root: string, path: string, maxChars: number): Promise<string[]> {
  const pages = await readPages(readUserBytes(join(root, path), 'The PDF', MAX_PDF_BYTES), maxChars).catch((error) => {
    throw error?.name === 'PasswordException'
      ? badArgs(`${path} needs a password.`, 'Save a copy without one, and name that.')
      : badArgs(`${path} cannot be read as a PDF: ${messageOf(error)}`, 'Export it again, or save it as text.');
  });
  if (pages.some(Boolean)) return pages;
  throw badArgs(
    `${path} has no text. It may be a scan, and amicus does not read images.`,
    'Run OCR on it, as with ocrmypdf, or save the document as text.',
  );
}

interface PdfReading {
  root: string;
  maxChars: number;
  /** One of these that cannot be read is an error. Any other, found in a directory, is left out as binary. */
  namedPaths: ReadonlySet<string>;
  onNotice?(text: string): void;
}

async function withText(file: DiffFile, { root, maxChars, namedPaths, onNotice }: PdfReading): Promise<DiffFile> {
  const { path, change } = file;
  try {
    const pages = await readPdf(root, path, maxChars);
    const empty = pages.flatMap((text, index) => (text ? [] : index + 1));
    if (empty.length > 0)
      onNotice?.(`Note: no model sees these pages of ${path}, which have no text: ${empty.join(', ')}.`);
    const lines = pages.flatMap((page, index) =>
      (page || NO_TEXT).split('\n').map((text): MaterialLine => ({ kind: 'kept', text, page: index + 1 })),
    );
    return { path, change, lines, special: pages.join('').length > maxChars ? 'too-large' : undefined };
  } catch (error) {
    if (namedPaths.has(path)) throw error;
    return { path, change, lines: [], special: 'binary' };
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
