// Throwaway copies of a project, in which agents and other people's code can run.

import { mkdirSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { ExcludeGlobs } from '../../domain/material/globs.ts';
import { CopyWriter } from './copy-writer.ts';
import { copyFromGit } from './from-git.ts';
import { copyAllFiles, copyWorkingTree } from './from-working-tree.ts';
import { makeHolder, removeAbandonedCopies, removeHolder } from './holders.ts';

/** The working tree is what git tracks or would track: ignored files, such as node_modules, are not copied. */
export type CopySource = 'working-tree' | 'index' | { revision: string };

export interface ProjectCopy {
  /** The copy of the project directory, with its links resolved. Each file has the same relative path in both. */
  path: string;
  /** The private directory that holds the copy, and goes with it. Names that start with a dot are free to use. */
  holder: string;
  /** Never rejects, and may be called twice. */
  remove(): Promise<void>;
}

/**
 * Copies a directory, without credential files, run directories, agent settings or `.git`. The copy shares nothing
 * with the project: its files are new ones, and its links stay inside it. With `empty`, only the directory is made.
 * `all-files` follows no ignore rules, and is for copying a copy.
 */
export async function makeProjectCopy(
  project: string,
  source: CopySource | 'all-files' | 'empty',
  signal?: AbortSignal,
  excluded?: ExcludeGlobs,
): Promise<ProjectCopy> {
  await removeAbandonedCopies();
  const original = realpathSync.native(project);
  const holder = makeHolder();
  const copy = {
    path: join(holder, basename(original).replace(/^\.|^$/, '_')),
    holder,
    remove: () => removeHolder(holder),
  };
  try {
    mkdirSync(copy.path);
    const writer = new CopyWriter(original, copy.path, signal, excluded);
    if (source === 'working-tree') await copyWorkingTree(writer);
    else if (source === 'all-files') await copyAllFiles(writer);
    else if (source !== 'empty') await copyFromGit(writer, source);
    writer.finish();
    return copy;
  } catch (error) {
    await copy.remove();
    throw error;
  }
}

/** Runs `work` in a copy, which is removed however the work ends. */
export async function withProjectCopy<Result>(
  project: string,
  source: CopySource | 'empty',
  work: (path: string) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const copy = await makeProjectCopy(project, source, signal);
  try {
    return await work(copy.path);
  } finally {
    await copy.remove();
  }
}
