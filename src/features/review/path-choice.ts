// The paths and globs by which a user chooses and excludes files.
import { posix } from 'node:path';
import picomatch from 'picomatch';

const GLOB_OPTIONS = { dot: true, nonegate: true };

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

/** As in .gitignore, a glob with no slash in it matches at any depth, and a directory stands for all that it holds. */
export function globMatcher(written: string): (path: string) => boolean {
  const trimmed = written.trim().replace(/\/+$/, '');
  const glob = trimmed.includes('/') ? trimmed.replace(/^\.?\//, '') : `**/${trimmed}`;
  if (trimmed === '' || glob === '') return () => false;
  const matches = picomatch([glob, `${glob}/**`], GLOB_OPTIONS);
  return (path) => matches(path.replace(/\/$/, ''));
}

/** The last glob that matches decides, and one that starts with ! takes a path back. */
export function exclusionMatcher(globs: readonly string[]): (path: string) => boolean {
  const rules = globs.map((glob) => ({ excludes: glob[0] !== '!', matches: globMatcher(glob.replace(/^!/, '')) }));
  return (path) => rules.findLast(({ matches }) => matches(path))?.excludes ?? false;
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
