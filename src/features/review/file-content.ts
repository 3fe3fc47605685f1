// Whether a file's bytes are text, and its lines if they are.
import { posix } from 'node:path';
import binaryExtensions from 'binary-extensions';
import { type DiffFile, linesOf } from '../../domain/material/diff.ts';
import { isTextPath } from '../../domain/material/file-kinds.ts';
import { decodeBytes } from '../../domain/text/decode.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: counting them is the purpose
const CONTROLS = /[\u0000-\u0008\u000e-\u001a\u001c-\u001f\ufffd]/g;
const SAMPLE_BYTES = 65_536;
/** Images and archives are seldom valid Unicode, and from 2% to 10% of their bytes are control characters. */
const MAX_CONTROL_SHARE = { unicode: 0.1, guessed: 0.005 };

const MORE_BINARY_EXTENSIONS = 'avif br db der ds_store glb heic mo node npy npz onnx parquet pb pt safetensors zst';
const BINARY_EXTENSIONS = new Set([...binaryExtensions, ...MORE_BINARY_EXTENSIONS.split(' ')]);

/** What Windows-1252 makes of the bytes above ASCII. */
const HIGH = '[\\u00a1-\\u00ffŒœŠšŽž€„‘“•–—™›’”…]';
const KANJI_LEAD = '[‰Š‹ŒŽ‘’“”•–—™š›œžŸ]';
/** Sequences that Western text does not have. */
const NOT_WESTERN = new RegExp(
  [
    // Unassigned bytes, and the first bytes of kana in Shift JIS.
    '[\\u0080-\\u009f‚ƒˆ˜]',
    // Two kanji in Shift JIS.
    `${KANJI_LEAD}(?:[\\u00a1-\\u00ff]${KANJI_LEAD}[@-\\u00ff]|[@-~]${KANJI_LEAD}[\\u00a1-\\u00ff])`,
    // A word in another alphabet. Three such characters are Western if one is closing punctuation.
    `${HIGH}{4}|(?:(?![’”…»–—])${HIGH}){3}`,
  ].join('|'),
);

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

export function hasBinaryName(path: string): boolean {
  return BINARY_EXTENSIONS.has(posix.basename(path).toLowerCase().split('.').slice(1).at(-1) ?? '');
}

/**
 * Why a file that was read as Windows-1252 cannot be shown, if the result is nonsense, as it is for Shift JIS. Removed
 * lines do not count, so that a change which converts the file to UTF-8 can be reviewed.
 */
export function garbledKind({ path, lines, isGuessed }: DiffFile): DiffFile['special'] {
  const isGarbled = ({ kind, text }: DiffFile['lines'][number]): boolean =>
    (kind === 'added' || kind === 'kept') && NOT_WESTERN.test(text.replace(/(.)\1+/g, '$1'));
  if (!isGuessed || !lines.some(isGarbled)) return undefined;
  return hasBinaryName(path) ? 'binary' : 'undecodable';
}
