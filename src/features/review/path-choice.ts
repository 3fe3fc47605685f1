// The paths and globs by which a user chooses files.
import { posix } from 'node:path';
import picomatch from 'picomatch';
import { GLOB_OPTIONS, globMatcher } from '../../domain/material/globs.ts';

/** A file, a directory or a glob that the user typed. */
export interface PathChoice {
  typed: string;
  /** From the root. For a glob, the directory that holds all that it can match. */
  path: string;
  isGlob: boolean;
  matches(path: string): boolean;
}

export function isWithin(path: string, directory: string): boolean {
  return directory === '.' || `${path}/`.startsWith(`${directory}/`);
}

/** A name that exists is never read as a glob, since files such as `[id].js` are common. */
export function choosePath(
  typed: string,
  fromRoot: (typed: string) => string,
  exists: (path: string) => boolean,
): PathChoice {
  const literal = fromRoot(typed);
  const slashed = process.platform === 'win32' ? typed.replaceAll('\\', '/') : typed;
  const { isGlob, base, glob } = picomatch.scan(slashed, GLOB_OPTIONS);
  if (!isGlob || exists(literal)) {
    return { typed, path: literal, isGlob: false, matches: (path) => isWithin(path, literal) };
  }
  const directory = fromRoot(base || '.');
  const matchesBelow = globMatcher(slashed.includes('/') ? `/${glob}` : glob);
  const matches = (path: string): boolean =>
    isWithin(path, literal) || (isWithin(path, directory) && matchesBelow(posix.relative(directory, path)));
  return { typed, path: directory, isGlob, matches };
}
