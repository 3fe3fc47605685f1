// Where a review's files come from: a repository's changes, a diff that is handed in, or paths that are read whole.

import { readdirSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { badArgs } from '../../domain/errors.ts';
import type { DiffFile } from '../../domain/material/diff.ts';
import { option } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';
import type { CopySource } from '../../store/copy/project-copy.ts';
import type { ReviewedState } from '../../store/copy/reviewed-code.ts';
import { pathExists, pathWithin, realPath } from '../../store/files/inspect.ts';
import { type CredentialFile, holdsCredentials } from './credential-content.ts';
import { Git } from './git.ts';
import { changedFiles } from './git-changes.ts';
import { givenFiles, readGivenDiff } from './given-diff.ts';
import type { ReviewOptions } from './options.ts';
import { choosePath, isWithin, type PathChoice } from './path-choice.ts';
import { withPdfText } from './pdf.ts';
import {
  commitMessagesOf,
  committedCredentials,
  findRepository,
  hasUncommittedChanges,
  headOf,
  listFiles,
  nestedRepositoryOf,
} from './repository.ts';
import { checkOneTarget, resolveTarget } from './target.ts';
import { filesInCommit, filesOnDisk, type ReadTrustedFile } from './trusted-files.ts';
import { widenContext } from './widen-context.ts';
import {
  credentialsOnDisk,
  foldToolDirectories,
  kindOfPath,
  pathFromRoot,
  readWorkingFiles,
  walkFiles,
} from './working-files.ts';

export type ReviewSubject = 'change' | 'files';

export interface Source {
  subject: ReviewSubject;
  files: Iterable<DiffFile> | AsyncIterable<DiffFile>;
  /** What the user typed, from the root. A file among these is reviewed or counts as unreviewed, and is never excluded. */
  namedPaths: ReadonlySet<string>;
  /** Read only so that their content is recognised elsewhere. */
  credentialFiles: CredentialFile[];
  /** Reads the files that set the rules, from a state that the change has not touched. */
  readTrusted: ReadTrustedFile;
  /** That state in words, such as "the base". It is empty when no change is under review. */
  trustedName: string;
  /** Reads a file as the change leaves it, where that is known. What it gives must not weaken the review. */
  readProposed: ReadTrustedFile;
  /** The state of the repository that is under review. A diff and whole files have none. */
  end?: CopySource;
  /** Where the code under review can be found again, to run it. A diff has no such place. */
  state?: ReviewedState;
  /** A pull request's title and description. */
  description?: string;
  commitMessages: string;
  /** Where the project lies below the root, as in `packages/api/`. */
  prefix: string;
}

/** What a caller knows of a diff that it fetched itself, as the GitHub Action does. */
export interface FetchedChange {
  diff: Uint8Array;
  /** Reads a file of the base. */
  readTrusted?: ReadTrustedFile;
  /** Reads a file as the change leaves it. */
  readProposed?: ReadTrustedFile;
  /** For the run's title. */
  name?: string;
  description?: string;
  commitMessages?: string;
}

type Request = ReviewOptions & { project: string; maxBytes: number };

/** Keeps the files that the user chose. `checkUnmatched` is called with each choice that no file of the change answers. */
async function* narrow(
  files: Source['files'],
  choices: readonly PathChoice[],
  checkUnmatched: (choice: PathChoice) => void | Promise<void>,
): AsyncGenerator<DiffFile> {
  const unmatched = new Set(choices);
  for await (const file of files) {
    const names = [file.path, file.from ?? file.path];
    // A submodule that could not be opened stands for the paths inside it.
    const matched = choices.filter(({ path, matches }) => names.some(matches) || isWithin(path, file.path));
    for (const choice of matched) unmatched.delete(choice);
    if (choices.length === 0 || matched.length > 0) yield file;
  }
  for (const choice of unmatched) await checkUnmatched(choice);
}

function choicesIn(root: string, { project, paths = [] }: Request): PathChoice[] {
  const exists = (path: string): boolean => pathExists(join(root, path));
  return paths.map((typed) => choosePath(typed, (each) => pathFromRoot(root, project, each), exists));
}

function namedPathsOf(choices: readonly PathChoice[]): Set<string> {
  return new Set(choices.flatMap(({ path, isGlob }) => (isGlob ? [] : path)));
}

function prefixOf(root: string, project: string): string {
  return pathWithin(root, realPath(project))?.replace(/.$/, '$&/') ?? '';
}

function matchesNothing({ typed }: PathChoice): Error {
  return badArgs(`No file matches ${typed}.`, 'Check the glob. Files that git ignores are not searched.');
}

async function fromDiff(request: Request, fetched?: FetchedChange): Promise<Source> {
  const { project, paths = [], maxBytes } = request;
  const diff = await readGivenDiff(request, fetched?.diff ?? request.diff);
  const credentialFiles = credentialsOnDisk([project]);
  const changed = new Set<string | undefined>();
  for (const file of givenFiles(diff, maxBytes)) {
    changed.add(file.path).add(file.from);
    if (!holdsCredentials(file)) continue;
    credentialFiles.push({ path: file.path, text: file.lines.map(({ text }) => text).join('\n') });
  }
  const asInDiff = (typed: string): string => posix.join(typed.replaceAll('\\', '/'), '.').replace(/\/$/, '');
  const choices = paths.map((typed) => choosePath(typed, asInDiff, (path) => changed.has(path)));
  const files = narrow(givenFiles(diff, maxBytes), choices, (choice) => {
    if (choice.isGlob) throw matchesNothing(choice);
    if (pathExists(resolve(project, choice.path))) return;
    throw badArgs(`${choice.typed} is neither in the diff nor in the project.`, 'Check the path.');
  });
  const root = (await findRepository(project)).git?.directory ?? realPath(project);
  // The diff may have been made in any directory above the file, so only the end of a path can be compared.
  const isInDiff = (path: string): boolean =>
    [...changed].some((each) => each && (`/${each}`.endsWith(`/${path}`) || `/${path}`.endsWith(`/${each}`)));
  const readTrusted = fetched?.readTrusted ?? filesOnDisk(root, isInDiff);
  return {
    subject: 'change',
    files: fetched?.readProposed ? widenContext(files, fetched.readProposed) : files,
    namedPaths: namedPathsOf(choices),
    credentialFiles,
    readTrusted,
    trustedName: fetched ? 'the base' : 'the project before the diff',
    readProposed: fetched ? (fetched.readProposed ?? readTrusted) : filesOnDisk(root),
    description: fetched?.description,
    commitMessages: fetched?.commitMessages ?? '',
    prefix: '',
  };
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

async function fromPaths(request: Request): Promise<Source> {
  const { project, maxBytes } = request;
  const { git } = await findRepository(project);
  const root = git?.directory ?? realPath(project);
  const choices = choicesIn(root, request);
  const listed: string[][] = [];
  const ignored: DiffFile[] = [];
  for (const choice of choices) {
    const { typed, path, isGlob, matches } = choice;
    const kind = kindOfPath(root, path);
    if (kind === 'missing') {
      throw badArgs(`${typed} does not exist.`, phrase`Check the path. To review a branch, use ${option('base')}.`);
    }
    const found = (kind === 'other' ? [path] : await filesUnder(root, git, path)).filter(matches);
    listed.push(found);
    if (found.length > 0) continue;
    if (isGlob) throw matchesNothing(choice);
    if (readdirSync(join(root, path)).some((name) => name !== '.git')) {
      ignored.push({ path: `${path}/`, change: 'whole file', lines: [], special: 'ignored' });
    }
  }
  const head = git ? await headOf(git) : null;
  const committed = git && head ? await committedCredentials(git, head) : [];
  function* files(): Generator<DiffFile> {
    yield* readWorkingFiles(root, [...new Set(listed.flat())], 'whole file', maxBytes);
    yield* ignored;
  }
  const namedPaths = namedPathsOf(choices);
  return {
    subject: 'files',
    files: withPdfText(files(), { root, maxChars: maxBytes, namedPaths, onNotice: request.onNotice }),
    namedPaths,
    credentialFiles: [...committed, ...credentialsOnDisk([root, project])],
    readTrusted: filesOnDisk(root),
    trustedName: '',
    readProposed: filesOnDisk(root),
    state: { root, end: 'working-tree', head, base: null },
    commitMessages: '',
    prefix: prefixOf(root, project),
  };
}

async function fromRepository(request: Request): Promise<Source> {
  const { project, base, uncommitted, maxBytes, onNotice } = request;
  const { git, problem } = await findRepository(project);
  if (!git) {
    const cause = problem.includes('not a git repository') ? 'it is not in a git repository' : problem;
    throw badArgs(
      `No changes can be read in ${project}: ${cause}.`,
      phrase`Name the files to review, or pass a diff with ${option('diffFile')}.`,
    );
  }
  const root = git.directory;
  const choices = choicesIn(root, request);
  const target = await resolveTarget(git, request);
  const { start, end, trusted, commits } = target;
  const [committed, commitMessages, leavesWorkOut] = await Promise.all([
    committedCredentials(git, start, commits),
    commits ? commitMessagesOf(git, commits) : '',
    base !== undefined && !uncommitted && hasUncommittedChanges(git),
  ]);
  if (leavesWorkOut) {
    onNotice?.('Note: --base reviews commits, so your uncommitted work is left out. Add --uncommitted to include it.');
  }
  const scope = { git, paths: choices.map(({ path }) => path), maxChars: maxBytes };
  const files = narrow(changedFiles(scope, target), choices, async (choice) => {
    const { typed, path, isGlob, matches } = choice;
    if (kindOfPath(root, path) === 'missing') throw badArgs(`${typed} does not exist.`, 'Check the path.');
    if (isGlob && !(await filesUnder(root, git, path)).some(matches)) throw matchesNothing(choice);
  });
  return {
    subject: 'change',
    files,
    namedPaths: namedPathsOf(choices),
    credentialFiles: [...committed, ...credentialsOnDisk([root, project])],
    readTrusted: filesInCommit(git, trusted),
    trustedName: commits ? 'the base' : 'the last commit',
    readProposed: typeof end === 'object' ? filesInCommit(git, end.revision) : filesOnDisk(root),
    end,
    // With a base, uncommitted work lies on the branch's last commit and not on the start.
    state: { root, end, head: commits && end === 'working-tree' ? await headOf(git) : start, base: start },
    commitMessages,
    prefix: prefixOf(root, project),
  };
}

export function openSource(request: Request, fetched?: FetchedChange): Promise<Source> {
  const { diff, diffFile, paths = [] } = request;
  const target = checkOneTarget(request);
  if (fetched || diff !== undefined || diffFile !== undefined) return fromDiff(request, fetched);
  return !target && paths.length > 0 ? fromPaths(request) : fromRepository(request);
}
