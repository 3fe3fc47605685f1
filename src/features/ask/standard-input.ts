import { once } from 'node:events';
import { fstatSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { readStdinText } from '../../store/files/user-file.ts';

const PATIENCE_MS = 300;
const TELL_AFTER_MS = 3000;

/**
 * A shell's pipe is read to its end, however slow the command before it. A program that starts amicus often leaves a
 * socket open and never writes to it, so anything else is read only if it speaks at once.
 */
async function hasInput(): Promise<boolean> {
  const stats = fstatSync(0);
  if (stats.isFIFO() || stats.isFile()) return true;
  const speaks = await Promise.race([once(process.stdin, 'readable'), sleep(PATIENCE_MS, false, { ref: false })]);
  if (!speaks) process.stdin.destroy();
  return Boolean(speaks);
}

/** What is piped in, or nothing. With `isAwaited` the user has said that something will come. */
export async function readPiped(isAwaited: boolean, onNotice: (text: string) => void): Promise<string> {
  if (process.stdin.isTTY || !(isAwaited || (await hasInput()))) return '';
  const timer = setTimeout(onNotice, TELL_AFTER_MS, 'Waiting for standard input to end.');
  return readStdinText('The text').finally(() => clearTimeout(timer));
}
