import { accessSync, constants, existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';

export { existsSync as pathExists };

export function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

export function isDirectory(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** Whether the directory could be written to, once it had been made. */
export function isWritableDir(directory: string): boolean {
  if (!existsSync(directory)) return directory !== dirname(directory) && isWritableDir(dirname(directory));
  try {
    accessSync(directory, constants.W_OK);
    return statSync(directory).isDirectory();
  } catch {
    return false;
  }
}

/** Resolves a path's links as far as they lead. `onUnresolved` is called with each part beyond, such as a new file or a pipe. */
export function realPath(path: string, onUnresolved?: (path: string) => void): string {
  try {
    return realpathSync.native(path);
  } catch {
    onUnresolved?.(path);
    return dirname(path) === path ? path : join(realPath(dirname(path), onUnresolved), basename(path));
  }
}

/** The way from a directory to a path inside it, with forward slashes. Undefined when the path is elsewhere. */
export function pathWithin(directory: string, path: string): string | undefined {
  const way = relative(directory, path);
  return way.split(sep)[0] === '..' || isAbsolute(way) ? undefined : way.replaceAll(sep, '/');
}
