// Where a review's files come from: a repository's changes, a diff that is handed in, or paths that are read whole.

import { readdirSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { badArgs } from '../../domain/errors.ts';
import type { DiffFile } from '../../domain/material/diff.ts';
import { option } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';
import { pathExists, realPath } from '../../store/files/inspect.ts';
import type { ReviewSubject } from './briefing.ts';
import { type CredentialFile, holdsCredentials } from './credential-content.ts';
import { Git } from './git.ts';
import { changedFiles } from './git-changes.ts';
import { givenFiles, readGivenDiff } from './given-diff.ts';
import type { ReviewOptions } from './options.ts';
import {
  committedCredentials,
  findRepository,
  hasUncommittedChanges,
  headOf,
  listFiles,
  nestedRepositoryOf,
  treeOf,
} from './repository.ts';
import { resolveTarget } from './target.ts';
import { filesAtRevision, filesOnDisk, type ReadTrustedFile } from './trusted-files.ts';
import {
  credentialsOnDisk,
  foldToolDirectories,
  kindOfPath,
  pathFromRoot,
  readWorkingFiles,
  walkFiles,
} from './working-files.ts';

export interface Source {
  subject: ReviewSubject;
  files: Iterable<DiffFile> | AsyncIterable<DiffFile>;
  /** What the user typed, from the root. A file among these is reviewed or counts as unreviewed, and is never excluded. */
  namedPaths: ReadonlySet<string>;
  /** Read only so that their content is recognised elsewhere. */
  credentialFiles: CredentialFile[];
  readTrusted: ReadTrustedFile;
}

/** What a caller knows of a diff that it fetched itself, as the GitHub Action does. */
export interface FetchedChange {
  diff: Uint8Array;
  readTrusted?: ReadTrustedFile;
}

type Request = ReviewOptions & { project: string; maxBytes: number };

function isWithin(path: string, named: string): boolean {
  return named === '.' || `${path}/`.startsWith(`${named}/`);
}

/** Keeps the files at or under `paths`. A path that is neither in the change nor on disk is a typing mistake. */
async function* narrow(
  files: Source['files'],
  paths: readonly string[],
  checkUnmatched: (path: string) => void,
): AsyncGenerator<DiffFile> {
  const unmatched = new Set(paths);
  for await (const file of files) {
    const names = [file.path, file.from ?? file.path];
    // A submodule that could not be opened stands for the paths inside it.
    const matched = paths.filter((path) => names.some((name) => isWithin(name, path)) || isWithin(path, file.path));
    for (const path of matched) unmatched.delete(path);
    if (paths.length === 0 || matched.length > 0) yield file;
  }
  for (const path of unmatched) checkUnmatched(path);
}

async function fromDiff(request: Request, fetched?: FetchedChange): Promise<Source> {
  const { project, maxBytes } = request;
  const paths = (request.paths ?? []).map((path) => posix.join(path.replaceAll('\\', '/'), '.').replace(/\/$/, ''));
  const diff = await readGivenDiff(request, fetched?.diff ?? request.diff);
  const credentialFiles = credentialsOnDisk([project]);
  const changed = new Set<string | undefined>();
  for (const file of givenFiles(diff, maxBytes)) {
    changed.add(file.path).add(file.from);
    if (!holdsCredentials(file)) continue;
    credentialFiles.push({ path: file.path, text: file.lines.map(({ text }) => text).join('\n') });
  }
  const files = narrow(givenFiles(diff, maxBytes), paths, (path) => {
    if (pathExists(resolve(project, path))) return;
    throw badArgs(`${path} is neither in the diff nor in the project.`, 'Check the path.');
  });
  const readTrusted =
    fetched?.readTrusted ??
    filesOnDisk((await findRepository(project)).git?.directory ?? realPath(project), (path) => changed.has(path));
  return { subject: 'change', files, namedPaths: new Set(paths), credentialFiles, readTrusted };
}

async function filesUnder(root: string, git: Git | undefined, directory: string): Promise<string[]> {
  const nested = nestedRepositoryOf(root, directory);
  if (nested) {
    const inner = new Git(join(root, nested), true);
    const files = await filesUnder(inner.directory, inner, posix.relative(nested, directory) || '.');
    return files.map((path) => `${nested}/${path}`);
  }
  if (!git) return walkFiles(root, directory);
  const [tracked, untracked] = await Promise.all([
    listFiles(git, 'tracked', [directory]),
    listFiles(git, 'untracked', [directory]),
  ]);
  return [...tracked, ...foldToolDirectories(untracked, tracked, [directory])].sort();
}

async function fromPaths({ project, paths: typed = [], maxBytes }: Request): Promise<Source> {
  const { git } = await findRepository(project);
  const root = git?.directory ?? realPath(project);
  const listed: string[][] = [];
  const ignored: DiffFile[] = [];
  const paths = typed.map((path) => pathFromRoot(root, project, path));
  for (const [index, path] of paths.entries()) {
    const kind = kindOfPath(root, path);
    if (kind === 'missing') {
      throw badArgs(
        `${typed[index]} does not exist.`,
        phrase`Check the path. To review a branch, use ${option('base')}.`,
      );
    }
    const found = kind === 'other' ? [path] : await filesUnder(root, git, path);
    listed.push(found);
    if (found.length === 0 && readdirSync(join(root, path)).some((name) => name !== '.git')) {
      ignored.push({ path: `${path}/`, change: 'whole file', lines: [], special: 'ignored' });
    }
  }
  const committed = git ? await committedCredentials(git, await treeOf(git, await headOf(git))) : [];
  function* files(): Generator<DiffFile> {
    yield* readWorkingFiles(root, [...new Set(listed.flat())], 'whole file', maxBytes);
    yield* ignored;
  }
  return {
    subject: 'files',
    files: files(),
    namedPaths: new Set(paths),
    credentialFiles: [...committed, ...credentialsOnDisk([root, project])],
    readTrusted: filesOnDisk(root),
  };
}

async function fromRepository(request: Request): Promise<Source> {
  const { project, paths: typed = [], base, maxBytes, onNotice } = request;
  const { git, problem } = await findRepository(project);
  if (!git) {
    const cause = problem.includes('not a git repository') ? 'it is not in a git repository' : problem;
    throw badArgs(
      `No changes can be read in ${project}: ${cause}.`,
      phrase`Name the files to review, or pass a diff with ${option('diffFile')}.`,
    );
  }
  const root = git.directory;
  const paths = typed.map((path) => pathFromRoot(root, project, path));
  const target = await resolveTarget(git, request);
  const tree = await treeOf(git, target.start);
  const [committed, leavesWorkOut] = await Promise.all([
    committedCredentials(git, tree, target.commits),
    base !== undefined && hasUncommittedChanges(git),
  ]);
  if (leavesWorkOut) onNotice?.('Note: --base reviews commits, so your uncommitted work is not part of this review.');
  const files = narrow(changedFiles({ git, paths, maxChars: maxBytes }, target), paths, (path) => {
    if (kindOfPath(root, path) === 'missing') throw badArgs(`${path} does not exist.`, 'Check the path.');
  });
  return {
    subject: 'change',
    files,
    namedPaths: new Set(paths),
    credentialFiles: [...committed, ...credentialsOnDisk([root, project])],
    readTrusted: filesAtRevision(git, tree),
  };
}

export function openSource(request: Request, fetched?: FetchedChange): Promise<Source> {
  const { staged, base, diff, diffFile, paths = [] } = request;
  const chosen = [staged || undefined, base, diff, diffFile].filter((choice) => choice !== undefined);
  if (chosen.length > 1)
    throw badArgs(
      phrase`${option('staged')}, ${option('base')} and ${option('diffFile')} each choose what to review.`,
      'Pass one of them.',
    );
  if (fetched || diff !== undefined || diffFile !== undefined) return fromDiff(request, fetched);
  return chosen.length === 0 && paths.length > 0 ? fromPaths(request) : fromRepository(request);
}
