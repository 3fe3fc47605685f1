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

/** The manual promises UTF-16 with no byte order mark. There, each ASCII character has one zero byte. */
function unmarkedUtf16(bytes: Uint8Array): string | undefined {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  if (!sample.includes(0) || sample.filter((byte) => byte === 0).length * 4 <= sample.length) return undefined;
  return sample.indexOf(0) % 2 === 1 ? 'utf-16le' : 'utf-16be';
}

/** UTF-8, with Windows-1252 for each line that is not. A diff mixes the encodings of its files and of their two sides. */
export function decodeLines(bytes: Uint8Array): Decoded {
  const guessedLines = new Set<number>();
  if (isUtf8(bytes)) return { text: legacyHookDecode(bytes), guessedLines };
  const lines: string[] = [];
  for (let start = 0; start < bytes.length; ) {
    const line = bytes.subarray(start, bytes.indexOf(LF, start) + 1 || bytes.length);
    if (!isUtf8(line)) guessedLines.add(lines.length);
    lines.push(legacyHookDecode(line, guessedLines.has(lines.length) ? 'windows-1252' : 'utf-8'));
    start += line.length;
  }
  return { text: lines.join(''), guessedLines };
}

/** Leaves line ends and control characters as they are. */
export function decodeBytes(bytes: Uint8Array): Decoded {
  const encoding = getBOMEncoding(bytes) ?? unmarkedUtf16(bytes) ?? 'utf-8';
  return encoding === 'utf-8'
    ? decodeLines(bytes)
    : { text: legacyHookDecode(bytes, encoding), guessedLines: new Set() };
}

/** UTF-8, UTF-16 or Windows-1252 as text with LF line ends and no byte order mark. Null when it is binary. */
export function decodeText(bytes: Uint8Array): string | null {
  const { text } = decodeBytes(bytes);
  if (text.includes('\0')) return null;
  return text.replace(/^\ufeff+/, '').replace(/\r\r\n|\r\n?/g, '\n');
}
