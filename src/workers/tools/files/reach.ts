// Which files the tools may touch.

import { lstatSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { isCredentialPath } from '../../../domain/credential-files.ts';
import { systemCodeOf } from '../../../domain/errors.ts';
import type { ToolboxSpec } from '../../../domain/leg/tools.ts';
import { MEGABYTE } from '../../../domain/units.ts';
import { configDir, sessionStoreDir } from '../../../store/paths.ts';

export interface Reach {
  /** As the user named it. */
  project: string;
  /** These two have their links resolved. */
  root: string;
  hidden: string[];
}

export interface ProjectPath {
  real: string;
  /** From the project, with forward slashes. */
  shown: string;
}

// .git holds remote URLs with tokens, and every credential file that was ever committed.
const HIDDEN_NAMES = /(^|\/)(\.git|amicus_sessions)(\/|$)/i;
const MAX_RUN_FILE_BYTES = 50 * MEGABYTE;

/** Resolves the links of a path whose end may not exist yet. */
function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (systemCodeOf(error) !== 'ENOENT' || dirname(path) === path) throw error;
    if (lstatSync(path, { throwIfNoEntry: false })) throw new Error(`${basename(path)} is a link that leads nowhere.`);
    return join(realPathOf(dirname(path)), basename(path));
  }
}

export function reachOf({ project, hidden }: Pick<ToolboxSpec, 'project' | 'hidden'>): Reach {
  const directories = [...hidden, sessionStoreDir(project), configDir()];
  return { project, root: realPathOf(project), hidden: directories.map(realPathOf) };
}

/** The way from a directory to a path inside it, or undefined when the path is elsewhere. */
function within(directory: string, path: string): string | undefined {
  const segments = relative(directory, path).split(sep);
  return segments[0] === '..' || isAbsolute(segments.join(sep)) ? undefined : segments.join('/');
}

/** A council may have been given any directory, so one is known by its run.json. */
export function isRunDirectory(directory: string): boolean {
  try {
    const path = join(directory, 'run.json');
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > MAX_RUN_FILE_BYTES) return false;
    return JSON.parse(readFileSync(path, 'utf8')).type === 'council-run';
  } catch {
    return false;
  }
}

/** Why a path in the project is out of reach, judged by its name. */
export function barrier(reach: Reach, { real, shown }: ProjectPath): string | undefined {
  if (isCredentialPath(shown)) return 'may hold credentials';
  const hidden = HIDDEN_NAMES.test(shown) || reach.hidden.some((dir) => real === dir || real.startsWith(dir + sep));
  return hidden ? 'is private to git or to amicus' : undefined;
}

/** The file that a model names. Throws, in words for that model, when it is out of reach. */
export function confine(reach: Reach, path: string): ProjectPath {
  const refuse = (why: string): Error => new Error(`Refused: ${path} ${why}.`);
  const absolute = resolve(reach.project, path);
  const named = within(reach.project, absolute) ?? within(reach.root, absolute);
  if (named === undefined) throw refuse('is outside the project');
  // On Windows, ".env::$DATA" and ".env." are other names of ".env".
  if (process.platform === 'win32' && /:|[. ](\/|$)/.test(named)) throw refuse('is not a plain file name');
  const real = realPathOf(absolute);
  const shown = within(reach.root, real);
  if (shown === undefined) throw refuse('is a link out of the project');
  const why = barrier(reach, { real, shown }) ?? barrier(reach, { real, shown: named });
  if (why) throw refuse(why);
  for (let directory = real; directory.length > reach.root.length; directory = dirname(directory)) {
    if (isRunDirectory(directory)) throw refuse('belongs to a council run');
  }
  return { real, shown };
}

/** Pipes and devices are neither kind: opening one can block for ever. */
export function kindOf({ real, shown }: ProjectPath): 'file' | 'directory' {
  const stats = statSync(real, { throwIfNoEntry: false });
  if (stats?.isFile()) return 'file';
  if (stats?.isDirectory()) return 'directory';
  throw new Error(`${shown} ${stats ? 'is not a regular file' : 'does not exist'}.`);
}
