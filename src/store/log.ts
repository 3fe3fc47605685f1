import { AmicusError } from '../domain/errors.ts';
import { plainText } from '../domain/text/plain.ts';

const LEVELS = ['error', 'warn', 'info', 'debug'] as const;

/** Diagnostics on stderr, up to LOG_LEVEL. What a user must see is a notice, not a log line. */
export function log(level: (typeof LEVELS)[number], message: string): void {
  const wanted = (LEVELS as readonly string[]).indexOf(process.env.LOG_LEVEL?.toLowerCase() ?? 'error');
  if (LEVELS.indexOf(level) <= Math.max(wanted, 0)) process.stderr.write(`[${level}] ${plainText(message)}\n`);
}

/** An error that amicus did not word itself is a defect, and its stack shows where. */
export function logDefect(error: unknown): void {
  if (error instanceof Error && !(error instanceof AmicusError)) log('debug', error.stack ?? error.message);
}
