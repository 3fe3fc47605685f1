import { createHash } from 'node:crypto';
import type { MaterialFile } from '../../domain/material/line-format.ts';

/** 128 bits of SHA-256, for where two values that hash alike would let one pass for the other. */
export function digestOf(...values: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(values)).digest('hex').slice(0, 32);
}

/** It leaves line numbers out, so that a rebase which only moves a change does not alter it. */
export function contentHashOf({ path, change, from, mode, lines }: MaterialFile): string {
  const texts = lines.map(({ kind, text }) => [kind, text]);
  return digestOf(path, change, from, mode, texts);
}
