import { decodeText } from '../../domain/text/decode.ts';

const NUL = 0;
const LF = 10;
const CR = 13;
const SPACE = 32;

/**
 * As `decodeText`, but a lone carriage return among line feeds becomes a space, in place. Git ends no line there,
 * so ending one would shift every later number and let a file's content pose as a diff's header.
 */
export function decodeKeepingLines(bytes: Uint8Array): string | null {
  if (bytes.includes(LF) && !bytes.includes(NUL)) {
    for (let at = bytes.indexOf(CR); at >= 0; at = bytes.indexOf(CR, at + 1)) {
      const endsLine = bytes[at + 1] === LF || (bytes[at + 1] === CR && bytes[at + 2] === LF);
      if (!endsLine) bytes[at] = SPACE;
    }
  }
  return decodeText(bytes);
}

/** Git looks for a NUL only near a file's start, so its diff of a text file may hold one. */
export function decodeGitDiff(bytes: Uint8Array): string {
  for (let at = bytes.indexOf(NUL); at >= 0; at = bytes.indexOf(NUL, at + 1)) bytes[at] = SPACE;
  return decodeKeepingLines(bytes) ?? '';
}
