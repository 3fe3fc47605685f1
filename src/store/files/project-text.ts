// Reads and writes a project's file for a change that a model proposed.
import { isUtf8 } from 'node:buffer';
import { accessSync, chmodSync, constants, existsSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { MEGABYTE } from '../../domain/units.ts';
import { kindOf, type ProjectPath } from './path-scope.ts';
import { makeDir, writeAtomic } from './write.ts';

export const MAX_FILE_MEGABYTES = 5;
export const MAX_FILE_BYTES = MAX_FILE_MEGABYTES * MEGABYTE;

export function currentText(file: ProjectPath): string {
  if (kindOf(file) !== 'file') throw new Error(`${file.shown || '.'} is a directory.`);
  if (statSync(file.real).size > MAX_FILE_BYTES) throw new Error(`${file.shown} is over ${MAX_FILE_MEGABYTES} MB.`);
  const bytes = readFileSync(file.real);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Error(`${file.shown} is not UTF-8 text, so it is left alone.`);
  return bytes.toString();
}

/** A model is shown no carriage returns, so its text takes the line ends of the file. */
export function withLineEndsOf(file: string, text: string): string {
  return file[file.indexOf('\n') - 1] === '\r' ? text.replace(/\r?\n/g, '\r\n') : text;
}

/** An existing file keeps its mode. */
export function writeProjectText({ real }: ProjectPath, text: string, newMode = 0o666): void {
  if (!existsSync(real)) {
    makeDir(dirname(real));
    writeAtomic(real, text, newMode);
    return;
  }
  // A rename would replace even a read-only file.
  accessSync(real, constants.W_OK);
  const { mode } = statSync(real);
  writeAtomic(real, text, mode);
  chmodSync(real, mode);
}
