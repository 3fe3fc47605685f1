import { accessSync, constants, statSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Where a shell would find the command. Nothing is started. */
export function findCommand(command: string, path = process.env.PATH ?? ''): string | undefined {
  const endings = process.platform === 'win32' ? ['', ...(process.env.PATHEXT ?? '.EXE;.CMD').split(';')] : [''];
  const directories = path.split(delimiter).filter(Boolean);
  const places = basename(command) === command ? directories.map((directory) => join(directory, command)) : [command];
  return places.flatMap((place) => endings.map((ending) => place + ending)).find(isProgram);
}

export function isCommandInstalled(command: string, path?: string): boolean {
  return findCommand(command, path) !== undefined;
}
