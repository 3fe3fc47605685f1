// Over MCP a model chooses the paths, perhaps at the bidding of something that it has read.

import { homedir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import { isCredentialPath } from '../../domain/credential-files.ts';
import { badArgs } from '../../domain/errors.ts';
import { isFileReference } from '../../domain/pack-names.ts';
import { configPath } from '../../store/config/config.ts';
import { isDirectory, isFile, pathExists, pathWithin, realPath } from '../../store/files/inspect.ts';
import { resolveProject } from '../../store/paths.ts';
import { isCouncilFile } from '../../store/runs/council-files.ts';
import { councilHeldBy } from '../../store/runs/results.ts';
import { isSaved } from '../packs/saved.ts';

function workingDirectory(): string {
  try {
    const directory = process.cwd();
    // A host started from the desktop runs its servers at the root of the disk.
    return directory === dirname(directory) ? homedir() : directory;
  } catch {
    return homedir();
  }
}

/** `roots` gives the client's own directories, and is asked only when the environment names none. */
export async function projectFor(given: string | undefined, roots: () => Promise<string[]>): Promise<string> {
  const { AMICUS_PROJECT_DIR, CLAUDE_PROJECT_DIR } = process.env;
  const base = AMICUS_PROJECT_DIR || CLAUDE_PROJECT_DIR || (await roots())[0] || workingDirectory();
  return resolveProject(resolve(base, given ?? '.'));
}

function guardedPath(name: string, typed: string, project: string): { path: string; real: string } {
  if (!typed.trim() || typed.includes('\0')) throw badArgs(`${name} is not a path.`, 'Give a path, or leave it out.');
  const path = resolve(project, typed);
  const real = realPath(path);
  // The place is also tried as a directory, which is how .ssh is known.
  if ([path, real, join(real, 'file')].some(isCredentialPath) || real === realPath(configPath())) {
    throw badArgs(`${name} ${path} is a place for credentials.`, 'Choose another path.');
  }
  if (real.split(sep).includes('amicus_sessions')) {
    throw badArgs(`${name} ${path} belongs to an existing run.`, 'Choose a path outside the session store.');
  }
  return { path, real };
}

/** The absolute path of a file that will be sent to models. */
export function fileToSend(name: string, typed: string, project: string): string {
  const { path, real } = guardedPath(name, typed, project);
  // Reading a pipe or a device could take for ever.
  if (!isFile(real)) {
    throw badArgs(`${name} ${path} is not a file.`, 'Write the file first, then give its path.');
  }
  if (isCouncilFile(real)) throw badArgs(`${name} ${path} belongs to an existing run.`, 'Pass a copy of it.');
  return path;
}

/** The absolute path of a directory to write in. It may hold the run `ownRunId`, and no other. */
export function directoryToWrite(typed: string, project: string, ownRunId?: string): string {
  const { path, real } = guardedPath('outDir', typed, project);
  const hint = 'Name a new directory, or leave outDir out.';
  if (pathExists(real) && !isDirectory(real)) throw badArgs(`outDir ${path} is a file.`, hint);
  const inGit = pathWithin(realPath(join(project, '.git')), real) !== undefined;
  if (inGit) throw badArgs(`outDir ${path} is inside git's own directory.`, hint);
  const held = councilHeldBy(real);
  if (held !== undefined && held !== ownRunId) throw badArgs(`outDir ${path} holds the existing run ${held}.`, hint);
  return path;
}

/** The name of a saved pack as it is, and a file by its absolute path. */
export function packReference(typed: string | undefined, project: string): string | undefined {
  if (typed === undefined || isSaved('packs', typed) || !isFileReference(typed, '.json')) return typed;
  return guardedPath('pack', typed, project).path;
}
