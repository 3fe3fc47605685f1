// The globs by which a user and a team exclude files.
import picomatch from 'picomatch';

export const GLOB_OPTIONS = { dot: true, nonegate: true };

/** It is plain data, since it is stored with a run and passed to threads. Paths and directories are from the root. */
export interface ExcludeGlobs {
  byUser: string[];
  byTeam: string[];
  /** Files that the user named, which the team's globs do not exclude. */
  named: string[];
  /** Where the user stood, as in `packages/api/`. */
  typedIn: string;
  /** Where the directory that the models read lies, if not at `typedIn`. */
  readIn?: string;
}

/** The files that the user and the team have asked to leave out. */
export interface Exclusions {
  byUser(path: string): boolean;
  byTeam(path: string): boolean;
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
function exclusionMatcher(globs: readonly string[]): (path: string) => boolean {
  const rules = globs.map((glob) => ({ excludes: glob[0] !== '!', matches: globMatcher(glob.replace(/^!/, '')) }));
  return (path) => rules.findLast(({ matches }) => matches(path))?.excludes ?? false;
}

/** A user's glob with a slash may be meant from the root, as paths are shown, or from where the user stands. */
export function exclusionsOf({ byUser, byTeam, typedIn }: ExcludeGlobs): Exclusions {
  const matches = exclusionMatcher(byUser);
  return {
    byUser: (path) => matches(path) || (path.startsWith(typedIn) && matches(path.slice(typedIn.length))),
    byTeam: exclusionMatcher(byTeam),
  };
}

const matchers = new WeakMap<ExcludeGlobs, Exclusions>();

/** Whether models may not open a file. `path` is from the directory that they read. */
export function isWithheld(globs: ExcludeGlobs | undefined, path: string): boolean {
  if (!globs) return false;
  const exclusions = matchers.get(globs) ?? exclusionsOf(globs);
  matchers.set(globs, exclusions);
  const fromRoot = (globs.readIn ?? globs.typedIn) + path;
  return exclusions.byUser(fromRoot) || (exclusions.byTeam(fromRoot) && !globs.named.includes(fromRoot));
}
