// The files that differ between two states of a repository, submodules included.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { badArgs } from '../../domain/errors.ts';
import { type DiffFile, readDiffFiles, submoduleCommits } from '../../domain/material/diff.ts';
import type { MaterialLine } from '../../domain/material/line-format.ts';
import { hunksOf } from '../../domain/material/line-format.ts';
import { option } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';
import { decodeLines } from '../../domain/text/decode.ts';
import type { CopySource } from '../../store/copy/project-copy.ts';
import { CONTEXT_LINES, compareBinaryFiles } from './binary-changes.ts';
import { Git } from './git.ts';
import { commitOf, emptyTreeOf, headOf, listFiles, nestedRepositoryOf } from './repository.ts';
import type { Comparison } from './target.ts';
import { foldToolDirectories, readWorkingFiles } from './working-files.ts';

const DIFF_FORMAT = [
  '--patch',
  `--unified=${CONTEXT_LINES}`,
  '--full-index',
  '--find-renames',
  '-l2000',
  '--ignore-submodules=none',
];

interface Scope {
  git: Git;
  /** From the repository's root. None stands for all of it. */
  paths: readonly string[];
  maxChars: number;
}

function diffCommand(start: string, end: CopySource): string[] {
  if (typeof end === 'object') return ['diff-tree', ...DIFF_FORMAT, start, end.revision];
  return ['diff-index', ...DIFF_FORMAT, ...(end === 'index' ? ['--cached'] : []), start];
}

/** A submodule's own changes stand in for its one line. Without its commits at hand, it stays unreviewed. */
async function* submoduleChanges({ git, maxChars }: Scope, file: DiffFile, end: CopySource): AsyncGenerator<DiffFile> {
  const { before, after } = submoduleCommits(file);
  if (after === undefined) return yield file.change === 'deleted' ? { ...file, special: undefined } : file;
  const nested = new Git(join(git.directory, file.path), true);
  if (!existsSync(join(nested.directory, '.git'))) return yield file;
  const start = before === undefined ? await emptyTreeOf(nested) : await commitOf(nested, before);
  const revision = await commitOf(nested, after);
  if (!start || !revision) return yield file;
  const target: Comparison = { start, end: end === 'working-tree' ? end : { revision } };
  for await (const each of changedFiles({ git: nested, paths: [], maxChars }, target)) {
    yield { ...each, path: `${file.path}/${each.path}`, from: each.from && `${file.path}/${each.from}` };
  }
}

async function* trackedChanges(scope: Scope, start: string, end: CopySource): AsyncGenerator<DiffFile> {
  const { git, paths, maxChars } = scope;
  // Git does not look for a path inside a submodule.
  const pathspecs = paths.map((path) => nestedRepositoryOf(git.directory, path) ?? path);
  const diff = decodeLines(await git.run([...diffCommand(start, end), '--', ...pathspecs]));
  const binary: DiffFile[] = [];
  for (const file of readDiffFiles(diff, maxChars)) {
    if (file.special === 'binary') binary.push(file);
    else if (file.special === 'nested-repository') yield* submoduleChanges(scope, file, end);
    else yield file;
  }
  yield* compareBinaryFiles(git, binary, end === 'working-tree');
}

async function untrackedFiles({ git, paths, maxChars }: Scope): Promise<Iterable<DiffFile>> {
  const pathspecs = paths.map((path) => nestedRepositoryOf(git.directory, path) ?? path);
  const [untracked, tracked] = await Promise.all([
    listFiles(git, 'untracked', pathspecs),
    listFiles(git, 'tracked', []),
  ]);
  return readWorkingFiles(git.directory, foldToolDirectories(untracked, tracked, paths), 'added', maxChars);
}

function editOf({ kind, text }: MaterialLine): string[] {
  return kind === 'added' || kind === 'removed' ? [`${kind} ${text}`] : [];
}

/** What a staged file does that its copy in the working tree does not. The next commit would still hold it. */
function undonePart(staged: DiffFile, working: DiffFile | undefined): DiffFile | undefined {
  if (!working) return { ...staged, isStagedOnly: true };
  if (staged.special || working.special) return undefined;
  const edits = new Set(working.lines.flatMap(editOf));
  const undone = hunksOf(staged.lines).filter((hunk) => hunk.flatMap(editOf).some((edit) => !edits.has(edit)));
  return undone.length > 0 ? { ...staged, lines: undone.flat(), isStagedOnly: true } : undefined;
}

async function* uncommittedChanges(scope: Scope, start: string): AsyncGenerator<DiffFile> {
  const { git } = scope;
  const head = await headOf(git);
  const [stagedPaths, unstagedPaths] = await Promise.all([
    git.list(['diff-index', '-z', '--name-only', '--cached', '--diff-filter=u', '--ignore-submodules=none', head]),
    git.list(['diff-files', '-z', '--name-only', '--ignore-submodules=dirty']),
  ]);
  const unstaged = new Set(unstagedPaths);
  const editedAgain = stagedPaths.filter((path) => unstaged.has(path));
  const isEditedAgain = ({ path }: DiffFile): boolean => editedAgain.some((each) => `${path}/`.startsWith(`${each}/`));
  const working = new Map<string, DiffFile>();
  for await (const file of trackedChanges(scope, start, 'working-tree')) {
    if (isEditedAgain(file)) working.set(file.path, file);
    yield file;
  }
  yield* await untrackedFiles(scope);
  if (editedAgain.length === 0) return;
  for await (const file of trackedChanges(scope, start, 'index')) {
    const undone = isEditedAgain(file) && undonePart(file, working.get(file.path));
    if (undone) yield undone;
  }
}

export async function* changedFiles(scope: Scope, { start, end }: Comparison): AsyncGenerator<DiffFile> {
  if (end === 'working-tree') return yield* uncommittedChanges(scope, start);
  if (end === 'index' && (await scope.git.list(['ls-files', '-z', '--unmerged', '--', ...scope.paths])).length > 0) {
    throw badArgs(
      'Some files have unresolved conflicts.',
      phrase`Resolve and stage them, or review without ${option('staged')}.`,
    );
  }
  yield* trackedChanges(scope, start, end);
}
