import { type Phrase, type Spelling, spellOut } from './phrase.ts';

export const ERROR_CODES = [
  'BAD_ARGS',
  'MISSING_PROMPT',
  'BAD_MODEL',
  'MISSING_KEY',
  'BAD_SESSION',
  'BUDGET_EXCEEDED',
  'INTERNAL',
  'COUNCIL_QUORUM',
  'COST_EXCEEDED',
  'COUNCIL_SEATS_INVALID',
  'COUNCIL_CLAUDE_REVIEW_INVALID',
  'TEMPLATE_NOT_FOUND',
  'TEMPLATE_RENDER',
  'PACK_NOT_FOUND',
  'PACK_INVALID',
  'PACK_KIND_MISMATCH',
] as const;
export type ErrorCode = (typeof ERROR_CODES)[number];

export interface Wording {
  message: Phrase;
  hint: Phrase | null;
}

/** A failure that a user can act on: `message` gives the cause and `hint` the next step. */
export class AmicusError extends Error {
  override readonly name = 'AmicusError';
  readonly code: ErrorCode;
  readonly hint: string | null;
  readonly #wording: Wording;

  constructor(code: ErrorCode, message: Phrase, hint: Phrase | null = null) {
    super(spellOut(message));
    this.code = code;
    this.hint = hint === null ? null : spellOut(hint);
    this.#wording = { message, hint };
  }

  /** The message and the hint with the options that they name still as data. Not part of the library's interface. */
  get wording(): Wording {
    return this.#wording;
  }
}

/** The same failure, with its options spelt as a face spells them. */
export function spelledError({ code, wording: { message, hint } }: AmicusError, spell: Spelling): AmicusError {
  return new AmicusError(code, spellOut(message, spell), hint && spellOut(hint, spell));
}

export function badArgs(message: Phrase, hint: Phrase): AmicusError {
  return new AmicusError('BAD_ARGS', message, hint);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as ENOENT. */
export function systemCodeOf(error: unknown): string | undefined {
  const code = error instanceof Error && 'code' in error ? error.code : undefined;
  return typeof code === 'string' ? code : undefined;
}

const DISK_HINTS: Record<string, string> = {
  ENOSPC: 'The disk is full: free some space, then try again.',
  EDQUOT: 'The disk quota is used up: free some space, then try again.',
  EROFS: 'That file system is read-only: choose a directory that you can write to.',
  EACCES: 'Check the permissions, or choose a directory that you can write to.',
  EPERM: 'Check the permissions, or choose a directory that you can write to.',
  ENOTDIR: 'A file stands where a directory is needed: move it, or choose another path.',
  EEXIST: 'A file stands where a directory is needed: move it, or choose another path.',
  EISDIR: 'A directory stands where a file is needed: move it, or choose another path.',
};

export function toAmicusError(error: unknown): AmicusError {
  if (error instanceof AmicusError) return error;
  const hint = DISK_HINTS[systemCodeOf(error) ?? ''] ?? 'Run again with LOG_LEVEL=debug to see where it failed.';
  return new AmicusError('INTERNAL', messageOf(error), hint);
}
