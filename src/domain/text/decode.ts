// biome-ignore lint/correctness/noNodejsModules: a pure check of bytes
import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

const LF = 10;
const SAMPLE_BYTES = 8192;

export interface Decoded {
  text: string;
  /** The lines, counted from 0, that are not Unicode and were read as Windows-1252. */
  guessedLines: Set<number>;
}

/** The encoding to assume when there is no byte order mark. In UTF-16, each ASCII character has a zero byte. */
function assumedEncoding(bytes: Uint8Array): string {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const isWide = sample.includes(0) && sample.filter((byte) => byte === 0).length * 4 > sample.length;
  if (isWide) return sample.indexOf(0) % 2 === 1 ? 'utf-16le' : 'utf-16be';
  return isUtf8(bytes) ? 'utf-8' : 'windows-1252';
}

/** Leaves line ends and control characters as they are. */
export function decodeBytes(bytes: Uint8Array): Decoded {
  const encoding = getBOMEncoding(bytes) ?? assumedEncoding(bytes);
  const guessedLines = new Set<number>();
  if (encoding !== 'windows-1252') return { text: legacyHookDecode(bytes, encoding), guessedLines };
  // A diff mixes the encodings of its files, and of their old and new sides, so only some of its lines may need this.
  const lines: string[] = [];
  for (let start = 0; start < bytes.length; ) {
    const line = bytes.subarray(start, bytes.indexOf(LF, start) + 1 || bytes.length);
    if (!isUtf8(line)) guessedLines.add(lines.length);
    lines.push(legacyHookDecode(line, guessedLines.has(lines.length) ? encoding : 'utf-8'));
    start += line.length;
  }
  return { text: lines.join(''), guessedLines };
}

/** UTF-8, UTF-16 or Windows-1252 as text with LF line ends and no byte order mark. Null when it is binary. */
export function decodeText(bytes: Uint8Array): string | null {
  const { text } = decodeBytes(bytes);
  if (text.includes('\0')) return null;
  return text.replace(/^\ufeff+/, '').replace(/\r\r\n|\r\n?/g, '\n');
}
