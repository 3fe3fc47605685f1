import { accessSync, constants, existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { MAX_JSON_BYTES, readUserText } from '../../store/files/user-file.ts';
import { makeDir, writeAtomic } from '../../store/files/write.ts';

/** Empty when the host has no config yet. */
export function readHostConfig(path: string): string {
  return existsSync(path) ? readUserText(path, 'The config', MAX_JSON_BYTES) : '';
}

/** Keeps the file's mode, its line ends and a link to it. It is written as UTF-8, which every host reads. */
export function writeHostConfig(path: string, text: string): void {
  if (!existsSync(path)) {
    makeDir(dirname(path));
    writeAtomic(path, text);
    return;
  }
  const target = realpathSync(path);
  accessSync(target, constants.W_OK);
  const lineEnd = readFileSync(target).includes('\r') ? '\r\n' : '\n';
  writeAtomic(target, text.replaceAll('\n', lineEnd), statSync(target).mode & 0o777);
}
