// Questions about a repository's commits and files.
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { isCredentialPath } from '../../domain/credential-files.ts';
import { decodeText } from '../../domain/text/decode.ts';
import { type CredentialFile, MAX_CREDENTIAL_BYTES } from './credential-content.ts';
import { Git } from './git.ts';

const MAX_CREDENTIAL_BLOBS = 50;
const MAX_COMMIT_MESSAGES = 100;

interface TreeEntry {
  mode: string;
  id: string;
}

/** A commit's files by path. */
export type Tree = Map<string, TreeEntry>;

/** Git at the top of the working tree that holds `project`, or why there is none. */
export async function findRepository(project: string): Promise<{ git?: Git; problem: string }> {
  const { ok, stdout, stderr } = await new Git(project).attempt(['rev-parse', '--show-toplevel']);
  return { git: ok ? new Git(realpathSync.native(`${stdout}`.replace(/\r?\n$/, ''))) : undefined, problem: stderr };
}

/** The outermost submodule or nested repository that is, or holds, this path. */
export function nestedRepositoryOf(root: string, path: string): string | undefined {
  const parts = path === '.' ? [] : path.split('/');
  return parts.map((_, at) => parts.slice(0, at + 1).join('/')).find((each) => existsSync(join(root, each, '.git')));
}

export function commitOf(git: Git, ref: string): Promise<string | undefined> {
  if (ref.startsWith('-')) return Promise.resolve(undefined);
  return git.line(['rev-parse', '--verify', '--quiet', `${ref}^{commit}`]);
}

export async function emptyTreeOf(git: Git): Promise<string> {
  return `${await git.run(['hash-object', '-t', 'tree', '--stdin'])}`.trim();
}

/** The last commit, or the empty tree in a repository that has none. */
export async function headOf(git: Git): Promise<string> {
  return (await commitOf(git, 'HEAD')) ?? emptyTreeOf(git);
}

export async function hasUncommittedChanges(git: Git): Promise<boolean> {
  return (await git.list(['status', '-z', '--untracked-files=normal'])).length > 0;
}

/** Paths from the root, without ignored files. An untracked nested repository is listed as its directory. */
export async function listFiles(git: Git, which: 'tracked' | 'untracked', paths: readonly string[]): Promise<string[]> {
  const flags = which === 'tracked' ? ['--cached'] : ['--others', '--exclude-standard'];
  return [...new Set(await git.list(['ls-files', '-z', ...flags, '--', ...paths]))].sort();
}

export async function treeOf(git: Git, revision: string): Promise<Tree> {
  const tree: Tree = new Map();
  for (const entry of await git.list(['ls-tree', '-z', '-r', revision])) {
    const [, mode = '', id = '', path] = /^(\d+) blob (\w+)\t(.*)$/s.exec(entry) ?? [];
    if (path) tree.set(path, { mode, id });
  }
  return tree;
}

/** Oldest first, without those of merges. */
export async function commitMessagesOf(git: Git, commits: readonly string[]): Promise<string> {
  const format = ['log', '-z', '--no-merges', '--reverse', '--no-notes', '--encoding=UTF-8', '--format=%B'];
  const messages = await git.list([...format, `--max-count=${MAX_COMMIT_MESSAGES}`, ...commits, '--']);
  return messages.map((message) => message.trim()).join('\n\n');
}

/** Every version of a credential file in `start`, in the index, and in `range`, which holds arguments of `git log`. */
export async function committedCredentials(
  git: Git,
  start: string,
  range?: readonly string[],
): Promise<CredentialFile[]> {
  const log = ['log', '-z', '--raw', '--no-abbrev', '--no-renames', '--no-color', '--format='];
  const [tree, index, commits] = await Promise.all([
    treeOf(git, start),
    git.list(['ls-files', '-z', '--stage']),
    range ? git.list([...log, ...range, '--']) : [],
  ]);
  // The log gives each path as an entry of its own, after one that ends in the new blob's id and a letter.
  const logged = commits.flatMap((path, at) => (at % 2 === 1 ? `${commits[at - 1]}\t${path}` : []));
  const pathsById = new Map<string, string>();
  for (const [path, { id }] of tree) if (isCredentialPath(path)) pathsById.set(id, path);
  for (const entry of [...index, ...logged]) {
    const [, id, path] = /([0-9a-f]{40,64})(?: \w)?\t(.*)$/s.exec(entry) ?? [];
    if (id && path && isCredentialPath(path)) pathsById.set(id, path);
  }
  const paths = [...pathsById.values()];
  const files: CredentialFile[] = [];
  for await (const blob of git.blobs([...pathsById.keys()].slice(0, MAX_CREDENTIAL_BLOBS), MAX_CREDENTIAL_BYTES)) {
    files.push({ path: paths[files.length] ?? '', text: (blob && decodeText(blob.bytes)) ?? '' });
  }
  return files;
}
