import { posix, resolve } from 'node:path';
import { badArgs } from '../../domain/errors.ts';
import { type DiffFile, readDiffFiles } from '../../domain/material/diff.ts';
import { plainText } from '../../domain/text/plain.ts';
import { pathExists, realPath } from '../../store/files/inspect.ts';
import { readStdinText, readUserText } from '../../store/files/user-file.ts';
import type { ReviewSubject } from './briefing.ts';
import type { CredentialFile } from './credential-content.ts';
import { MAX_DIFF_BYTES } from './git.ts';
import { holdsCredentials } from './omissions.ts';
import type { ReviewOptions } from './options.ts';
import {
  committedCredentials,
  diffAgainst,
  findRepository,
  forkPointOf,
  hasUncommittedChanges,
  headOf,
  listFiles,
} from './repository.ts';
import { credentialsOnDisk, kindOfPath, pathFromRoot, readWorkingFiles, walkFiles } from './working-files.ts';

export interface Source {
  subject: ReviewSubject;
  files: Iterable<DiffFile>;
  /** Read only so that their content is recognised elsewhere. */
  credentialFiles: CredentialFile[];
}

type Request = ReviewOptions & { project: string; maxBytes: number };

function* chain(...parts: Iterable<DiffFile>[]): Generator<DiffFile> {
  for (const part of parts) yield* part;
}

/** Tells whether a file of a diff lies at or under a path that the user typed. */
function matcherOf(typed: string): (file: DiffFile) => boolean {
  const path = posix.join(typed.replaceAll('\\', '/'), '/');
  return (file) => path === './' || `${file.path}/`.startsWith(path);
}

function* within(files: Iterable<DiffFile>, paths: readonly string[]): Generator<DiffFile> {
  const matchers = paths.map(matcherOf);
  for (const file of files) if (paths.length === 0 || matchers.some((matches) => matches(file))) yield file;
}

async function givenDiff({ diff, diffFile = '-' }: Request): Promise<string> {
  if (diff !== undefined) return diff;
  if (diffFile === '-') return readStdinText('The diff', MAX_DIFF_BYTES);
  return readUserText(resolve(diffFile), 'The diff', MAX_DIFF_BYTES);
}

async function fromDiff(request: Request): Promise<Source> {
  const { project, paths = [], maxBytes } = request;
  const given = await givenDiff(request);
  // Saved with git's colours on.
  const diff = given.startsWith('\u001b[') ? plainText(given) : given;
  const credentialFiles = credentialsOnDisk([project]);
  let hasContent = diff.trim() === '';
  let unmatched = paths.map((path) => ({ path, matches: matcherOf(path) }));
  for (const file of readDiffFiles(diff, maxBytes)) {
    unmatched = unmatched.filter(({ matches }) => !matches(file));
    hasContent ||= file.lines.length > 0 || file.change !== 'changed' || Boolean(file.special ?? file.mode);
    if (!holdsCredentials(file)) continue;
    credentialFiles.push({ path: file.path, text: file.lines.map(({ text }) => text).join('\n') });
  }
  if (!hasContent) {
    throw badArgs('That is not a unified diff.', 'Pass the output of git diff or diff -u, or name the file as a path.');
  }
  const missing = unmatched.find(({ path }) => !pathExists(resolve(project, path)))?.path;
  if (missing) throw badArgs(`${missing} is neither in the diff nor in the project.`, 'Check the path.');
  return { subject: 'change', files: within(readDiffFiles(diff, maxBytes), paths), credentialFiles };
}

async function fromPaths({ project, paths = [], maxBytes }: Request): Promise<Source> {
  const { root: repository } = await findRepository(project);
  const root = repository ?? realPath(project);
  const listed: string[][] = [];
  for (const typed of paths) {
    const path = pathFromRoot(root, project, typed);
    const kind = kindOfPath(root, path);
    if (kind === 'missing') throw badArgs(`${typed} does not exist.`, 'Check the path; a branch goes after --base.');
    if (kind === 'other') listed.push([path]);
    else listed.push(repository ? await listFiles(root, 'all', [path]) : walkFiles(root, path));
  }
  const committed = repository ? await committedCredentials(root, await headOf(root), false) : [];
  const files = readWorkingFiles(root, [...new Set(listed.flat())], 'whole file', maxBytes);
  return { subject: 'files', files, credentialFiles: [...committed, ...credentialsOnDisk([root, project])] };
}

async function fromRepository({
  project,
  paths: typed = [],
  staged,
  base,
  maxBytes,
  onNotice,
}: Request): Promise<Source> {
  const { root, problem } = await findRepository(project);
  if (!root) {
    const cause = problem.includes('not a git repository') ? 'it is not in a git repository' : problem;
    throw badArgs(
      `No changes can be read in ${project}: ${cause}.`,
      'Name the files to review, or pass --diff <file>.',
    );
  }
  const paths = typed.map((path) => pathFromRoot(root, project, path));
  const start = base === undefined ? await headOf(root) : await forkPointOf(root, base);
  const end = base !== undefined ? 'HEAD' : staged ? 'index' : 'working-tree';
  const [diff, untracked, committed, leavesWorkOut] = await Promise.all([
    diffAgainst(root, start, end, paths),
    end === 'working-tree' ? listFiles(root, 'untracked', paths) : [],
    committedCredentials(root, start, end === 'HEAD'),
    end === 'HEAD' && hasUncommittedChanges(root),
  ]);
  const missing = diff === '' ? paths.find((path) => kindOfPath(root, path) === 'missing') : undefined;
  if (missing) throw badArgs(`${missing} does not exist.`, 'Check the path.');
  if (leavesWorkOut) onNotice?.('Note: --base reviews commits, so your uncommitted work is not part of this review.');
  return {
    subject: 'change',
    files: chain(readDiffFiles(diff, maxBytes), readWorkingFiles(root, untracked, 'added', maxBytes)),
    credentialFiles: [...committed, ...credentialsOnDisk([root, project])],
  };
}

export function openSource(request: Request): Promise<Source> {
  const { staged, base, diff, diffFile, paths = [] } = request;
  const chosen = [staged || undefined, base, diff, diffFile].filter((choice) => choice !== undefined);
  if (chosen.length > 1) throw badArgs('--staged, --base and --diff each choose what to review.', 'Pass one of them.');
  if (diff !== undefined || diffFile !== undefined) return fromDiff(request);
  return chosen.length === 0 && paths.length > 0 ? fromPaths(request) : fromRepository(request);
}
