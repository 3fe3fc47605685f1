import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';

export function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

export function isDirectory(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** Resolves the links of a path whose end may not exist yet. `onMissing` hears of each part that does not. */
export function realPath(path: string, onMissing?: (path: string) => void): string {
  if (existsSync(path)) return realpathSync.native(path);
  onMissing?.(path);
  return dirname(path) === path ? path : join(realPath(dirname(path), onMissing), basename(path));
}

/** The way from a directory to a path inside it, with forward slashes. Undefined when the path is elsewhere. */
export function pathWithin(directory: string, path: string): string | undefined {
  const way = relative(directory, path);
  return way.split(sep)[0] === '..' || isAbsolute(way) ? undefined : way.replaceAll(sep, '/');
}
