// Which files a model's tools and fixes may touch.

import { lstatSync, statSync } from 'node:fs';
import { basename, resolve, sep } from 'node:path';
import { isCredentialPath } from '../../domain/credential-files.ts';
import { type ExcludeGlobs, isWithheld } from '../../domain/material/globs.ts';
import { configDir, sessionStoreDir } from '../paths.ts';
import { isCouncilFile } from '../runs/council-files.ts';
import { isDirectory, pathWithin, realPath } from './inspect.ts';

export interface PathScope {
  /** As the user named it. */
  project: string;
  /** These two have their links resolved. */
  root: string;
  hidden: string[];
  excluded?: ExcludeGlobs;
}

export interface ProjectPath {
  real: string;
  /** From the project, with forward slashes. */
  shown: string;
}

// .git holds remote URLs with tokens, and every credential file that was ever committed.
const HIDDEN_NAMES = /(^|\/)(\.git|amicus_sessions)(\/|$)/i;

/** Writing through such a link would make a file wherever it points. */
function refuseDanglingLink(path: string): void {
  if (lstatSync(path, { throwIfNoEntry: false })) throw new Error(`${basename(path)} is a link that leads nowhere.`);
}

function realPathOf(path: string): string {
  return realPath(path, refuseDanglingLink);
}

export function pathScopeOf(project: string, excluded?: ExcludeGlobs): PathScope {
  const directories = [sessionStoreDir(project), configDir()];
  return { project, root: realPathOf(project), hidden: directories.map(realPathOf), excluded };
}

/** Why a path in the project is out of reach, if it is. */
export function barrier(scope: PathScope, { real, shown }: ProjectPath): string | undefined {
  if (isCredentialPath(shown)) return 'may hold credentials';
  if (isCouncilFile(real)) return 'belongs to a council run';
  // An excluded directory may hold a file that a later glob takes back.
  if (isWithheld(scope.excluded, shown) && !isDirectory(real)) return 'is excluded from this review';
  const hidden = HIDDEN_NAMES.test(shown) || scope.hidden.some((dir) => real === dir || real.startsWith(dir + sep));
  return hidden ? 'is private to git or to amicus' : undefined;
}

/** The file that a model names. Throws, in words for that model, when it is out of reach. */
export function confine(scope: PathScope, path: string): ProjectPath {
  const refuse = (why: string): Error => new Error(`Refused: ${path} ${why}.`);
  const absolute = resolve(scope.project, path);
  const named = pathWithin(scope.project, absolute) ?? pathWithin(scope.root, absolute);
  if (named === undefined) throw refuse('is outside the project');
  // On Windows, ".env::$DATA" and ".env." are other names of ".env".
  if (process.platform === 'win32' && /:|[. ](\/|$)/.test(named)) throw refuse('is not a plain file name');
  const real = realPathOf(absolute);
  const shown = pathWithin(scope.root, real);
  if (shown === undefined) throw refuse('is a link out of the project');
  const why = barrier(scope, { real, shown }) ?? barrier(scope, { real, shown: named });
  if (why) throw refuse(why);
  return { real, shown };
}

/** Pipes and devices are neither kind: opening one can block for ever. */
export function kindOf({ real, shown }: ProjectPath): 'file' | 'directory' {
  const stats = statSync(real, { throwIfNoEntry: false });
  if (stats?.isFile()) return 'file';
  if (stats?.isDirectory()) return 'directory';
  throw new Error(`${shown} ${stats ? 'is not a regular file' : 'does not exist'}.`);
}
