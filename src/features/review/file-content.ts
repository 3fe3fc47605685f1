// Whether a file's bytes are text, and its lines if they are.
import { type DiffFile, linesOf } from '../../domain/material/diff.ts';
import { isTextPath } from '../../domain/material/file-kinds.ts';
import { decodeBytes } from '../../domain/text/decode.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: counting them is the purpose
const CONTROLS = /[\u0000-\u0008\u000e-\u001a\u001c-\u001f\ufffd]/g;
const SAMPLE_BYTES = 65_536;
/** Images and archives are seldom valid Unicode, and from 2% to 10% of their bytes are control characters. */
const MAX_CONTROL_SHARE = { unicode: 0.1, guessed: 0.005 };

export interface Content {
  lines: string[];
  /** It is not Unicode, and was read as Windows-1252. */
  isGuessed: boolean;
}

/** Null for binary data. As in git, a lone carriage return ends no line in a file that has line feeds. */
export function contentOf(bytes: Uint8Array): Content | null {
  const sample = decodeBytes(bytes.subarray(0, SAMPLE_BYTES));
  const controls = sample.text.match(CONTROLS)?.length ?? 0;
  const share = MAX_CONTROL_SHARE[sample.guessedLines.size > 0 ? 'guessed' : 'unicode'];
  if (controls > Math.max(1, sample.text.length * share)) return null;
  const { text, guessedLines } = bytes.length > SAMPLE_BYTES ? decodeBytes(bytes) : sample;
  const lines = [...linesOf(text.includes('\n') ? text : text.replaceAll('\r', '\n'))];
  return { lines, isGuessed: guessedLines.size > 0 };
}

/** Binary data under the name of a source file, or behind a #! line, may still be run, so it needs a review. */
export function binaryKind(path: string, bytes: Uint8Array): DiffFile['special'] {
  const isScript = bytes[0] === 0x23 && bytes[1] === 0x21;
  return isScript || isTextPath(path) ? 'undecodable' : 'binary';
}
