// Records which code a review read, and later makes a copy of exactly that code, whatever has been edited since.
import { createHash } from 'node:crypto';
import { lstatSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { badArgs } from '../../domain/errors.ts';
import type { ReviewedCode } from '../../domain/proof/settings.ts';
import { MEGABYTE } from '../../domain/units.ts';
import { isFile, realPath } from '../files/inspect.ts';
import { CopyWriter } from './copy-writer.ts';
import { gitEntries, gitOutput } from './git-output.ts';
import { type CopySource, makeProjectCopy, type ProjectCopy } from './project-copy.ts';

type Files = ReviewedCode['files'];

/** Every review makes a record, so it must stay quick beside a directory of untracked data. */
const MAX_HASHED_BYTES = 5 * MEGABYTE;
const MAX_UNREVIEWED_FILES = 1000;
const MAX_NAMED = 3;
const DEPENDENCIES = ['node_modules/', '.venv/', 'venv/', '__pycache__/'].map((name) => `--exclude=${name}`);
/** ":<old mode> <new mode> <old id> <new id> <letter>" */
const RAW_CHANGE = /^:\d+ (\d+) \w+ (\w+) /;

/** The id that git would give the file's bytes. Null for no file, and undefined for a link, a directory or a file that cannot be read. */
function blobIdOf(file: string, commit: string | null): string | null | undefined {
  try {
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) return stats ? undefined : null;
    if (stats.size > MAX_HASHED_BYTES) return `${stats.size} bytes at ${stats.mtimeMs}`;
    const bytes = readFileSync(file);
    return createHash(commit?.length === 64 ? 'sha256' : 'sha1')
      .update(`blob ${bytes.length}\0`)
      .update(bytes)
      .digest('hex');
  } catch {
    return undefined;
  }
}

/** The files that may differ from `commit`. Unlike `git diff`, these commands never write to the index. */
async function uncommittedPaths(root: string, commit: string): Promise<string[]> {
  const [status, committedSince, untracked] = await Promise.all([
    gitEntries(root, ['status', '-z', '--no-renames', '--untracked-files=no', '--ignore-submodules']),
    // This fails in a repository that has no commit yet.
    gitEntries(root, ['diff-tree', '-z', '-r', '--name-only', '--end-of-options', commit, 'HEAD']).catch(() => []),
    gitEntries(root, ['ls-files', '-z', '--others', '--exclude-standard', ...DEPENDENCIES]),
  ]);
  return [...status.map((entry) => entry.slice(3)), ...committedSince, ...untracked.slice(0, MAX_UNREVIEWED_FILES)];
}

async function workingFiles(root: string, commit: string | null, paths: readonly string[]): Promise<Files> {
  const rules = new CopyWriter(root, '');
  const all = new Set([...paths, ...(commit ? await uncommittedPaths(root, commit) : [])]);
  const ids = [...all].flatMap((path) =>
    rules.isLeftOut(path) ? [] : [[path, blobIdOf(join(root, path), commit)] as const],
  );
  return Object.fromEntries(ids.filter(([, id]) => id !== undefined)) as Files;
}

async function stagedFiles(root: string, commit: string): Promise<Files> {
  const entries = await gitEntries(root, ['diff-index', '-z', '--cached', '--no-renames', '--raw', commit, '--']);
  const files = entries.flatMap((path, index): [string, string | null][] => {
    const [, mode, id = ''] = (index % 2 === 1 && RAW_CHANGE.exec(entries[index - 1] ?? '')) || [];
    return mode === '000000' ? [[path, null]] : mode?.startsWith('100') ? [[path, id]] : [];
  });
  return Object.fromEntries(files);
}

export interface ReviewedState {
  root: string;
  end: CopySource;
  /** The last commit, or null outside a repository. */
  head: string | null;
  base: string | null;
}

/** `paths` are the files that the models see. */
export async function recordReviewedCode(
  { root, end, head, base }: ReviewedState,
  paths: readonly string[],
): Promise<ReviewedCode> {
  if (typeof end === 'object') return { source: 'revision', commit: end.revision, base, files: {} };
  const files = end === 'index' && head ? await stagedFiles(root, head) : await workingFiles(root, head, paths);
  return { source: end, commit: head, base, files };
}

/** The project itself, if it is in no repository. */
export async function repositoryRoot(project: string): Promise<string> {
  const top = await text(gitOutput(project, ['rev-parse', '--show-toplevel'])).catch(() => project);
  return realPath(top.replace(/\r?\n$/, ''));
}

function named(paths: readonly string[]): string {
  const rest = paths.length - MAX_NAMED;
  return `${paths.slice(0, MAX_NAMED).join(', ')}${rest > 0 ? ` and ${rest} more` : ''}`;
}

function changedSince(paths: readonly string[]): Error {
  return badArgs(
    `${named(paths)} changed after the review, and git does not have the reviewed version. A proof would run on other code.`,
    'Undo the edit, or review the code as it is now: amicus review --prove',
  );
}

/** Writes the recorded files over a copy of their commit. Gives those that neither the disk nor git has any more. */
async function restoreFiles(root: string, copy: string, { commit, files }: ReviewedCode): Promise<string[]> {
  const writer = new CopyWriter(root, copy);
  const lost: string[] = [];
  for (const [path, id] of Object.entries(files)) {
    if (writer.isLeftOut(path)) continue;
    const [original, target] = [join(root, path), join(copy, path)];
    const isUnchanged = id !== null && blobIdOf(original, commit) === id;
    const fromGit = (): Promise<Buffer | undefined> =>
      buffer(gitOutput(root, ['cat-file', 'blob', '--end-of-options', id ?? ''])).catch(() => undefined);
    const bytes = isUnchanged ? readFileSync(original) : id && (await fromGit());
    if (id !== null && !bytes) {
      lost.push(path);
      continue;
    }
    const sample = [original, target].find(isFile);
    const mode = sample && statSync(sample).mode;
    rmSync(target, { force: true, recursive: true });
    if (bytes) writeFileSync(writer.prepare(path), bytes, { mode: mode || undefined });
  }
  return lost;
}

interface CopyRequest {
  root: string;
  code: ReviewedCode;
  /** The files that the models saw. Without the reviewed version of each, there is no copy. */
  paths: readonly string[];
  signal?: AbortSignal;
  onNotice?(text: string): void;
}

/** Fills a copy, or removes it if that fails. */
async function finished<Result>(copy: ProjectCopy, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    await copy.remove();
    throw error;
  }
}

export async function copyReviewedCode({ root, code, paths, signal, onNotice }: CopyRequest): Promise<ProjectCopy> {
  const { source, commit, files } = code;
  let edited: string[] = [];
  if (source === 'working-tree') {
    // Unlike a commit, the working tree has its submodules and large files. It is compared last, in case of an edit meanwhile.
    const copy = await makeProjectCopy(root, source, signal);
    const now = await finished(copy, () => workingFiles(root, commit, Object.keys(files)));
    edited = Object.keys({ ...files, ...now }).filter((path) => files[path] !== now[path]);
    if (edited.length === 0) return copy;
    await copy.remove();
  }
  if (!commit) throw changedSince(edited);
  const copy = await makeProjectCopy(root, { revision: commit }, signal);
  return finished(copy, async () => {
    const lost = await restoreFiles(root, copy.path, code);
    const lostUnderReview = lost.filter((path) => paths.includes(path));
    if (lostUnderReview.length > 0) throw changedSince(lostUnderReview);
    if (edited.length > 0)
      onNotice?.(`Note: ${named(edited)} changed after the review. Proofs run on the code as it was reviewed.`);
    if (lost.length > 0)
      onNotice?.(
        `Warning: the uncommitted version of ${named(lost)}, which no model reviewed, is gone. Proofs run without it.`,
      );
    return copy;
  });
}
