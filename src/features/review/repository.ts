import { realpathSync } from 'node:fs';
import { isCredentialPath } from '../../domain/credential-files.ts';
import { badArgs } from '../../domain/errors.ts';
import { decodeText } from '../../domain/text/decode.ts';
import type { CredentialFile } from './credential-content.ts';
import { decodeGitDiff } from './decode.ts';
import { git, gitLine, gitList, tryGit } from './git.ts';

const DIFF_FORMAT = ['--patch', '--unified=8', '--find-renames', '-l2000', '--ignore-submodules=untracked'];
const MAX_CREDENTIAL_BLOBS = 50;

/** The top of the working tree that holds `project`, or why there is none. */
export async function findRepository(project: string): Promise<{ root?: string; problem: string }> {
  const { ok, stdout, stderr } = await tryGit(project, ['rev-parse', '--show-toplevel']);
  return { root: ok ? realpathSync.native(`${stdout}`.replace(/\r?\n$/, '')) : undefined, problem: stderr };
}

function commitOf(root: string, ref: string): Promise<string | undefined> {
  if (ref.startsWith('-')) return Promise.resolve(undefined);
  return gitLine(root, ['rev-parse', '--verify', '--quiet', `${ref}^{commit}`]);
}

/** The last commit, or the empty tree in a repository that has none. */
export async function headOf(root: string): Promise<string> {
  return (await commitOf(root, 'HEAD')) ?? `${await git(root, ['hash-object', '-t', 'tree', '--stdin'])}`.trim();
}

/** The commit at which the current branch left `base`. */
export async function forkPointOf(root: string, base: string): Promise<string> {
  const commit = await commitOf(root, base);
  if (!commit) {
    const hint = 'Name a branch, tag or commit, as in --base main or --base origin/main; git fetch may be needed.';
    throw badArgs(`--base "${base}" is not a commit in this repository.`, hint);
  }
  const fork = await gitLine(root, ['merge-base', commit, 'HEAD']);
  if (fork) return fork;
  throw badArgs(`HEAD shares no history with "${base}".`, 'In a shallow clone, run git fetch --unshallow first.');
}

export async function diffAgainst(
  root: string,
  start: string,
  end: 'working-tree' | 'index' | 'HEAD',
  paths: readonly string[],
): Promise<string> {
  if (end === 'index' && (await gitList(root, ['ls-files', '-z', '--unmerged', '--', ...paths])).length > 0) {
    throw badArgs('Some files have unresolved conflicts.', 'Resolve and stage them, or review without --staged.');
  }
  const sides = {
    'working-tree': ['diff-index', ...DIFF_FORMAT, start],
    index: ['diff-index', ...DIFF_FORMAT, '--cached', start],
    HEAD: ['diff-tree', ...DIFF_FORMAT, start, 'HEAD'],
  };
  return decodeGitDiff(await git(root, [...sides[end], '--', ...paths]));
}

export async function hasUncommittedChanges(root: string): Promise<boolean> {
  return (await gitList(root, ['status', '-z', '--untracked-files=normal'])).length > 0;
}

/** Paths from the root, without ignored files. A nested repository is listed as its directory. */
export async function listFiles(root: string, which: 'untracked' | 'all', paths: readonly string[]): Promise<string[]> {
  const tracked = which === 'all' ? ['--cached'] : [];
  const listed = await gitList(root, ['ls-files', '-z', '--others', '--exclude-standard', ...tracked, '--', ...paths]);
  return [...new Set(listed)].sort();
}

/** Every version of a credential file in `start`, in the commits since, and in the index. */
export async function committedCredentials(
  root: string,
  start: string,
  sinceStart: boolean,
): Promise<CredentialFile[]> {
  const log = ['log', '-z', '--raw', '--no-abbrev', '--no-renames', '--no-color', '--format=', `${start}..HEAD`, '--'];
  const [tree, index, commits] = await Promise.all([
    gitList(root, ['ls-tree', '-z', '-r', start]),
    gitList(root, ['ls-files', '-z', '--stage']),
    sinceStart ? gitList(root, log) : [],
  ]);
  // The log gives each path as an entry of its own, after one that ends in the new blob's id and a letter.
  const logged = commits.flatMap((path, at) => (at % 2 === 1 ? `${commits[at - 1]}\t${path}` : []));
  const blobs = new Map<string, string>();
  for (const entry of [...tree, ...index, ...logged]) {
    const [, id, path] = /([0-9a-f]{40,64})(?: \w)?\t(.*)$/s.exec(entry) ?? [];
    if (id && path && isCredentialPath(path)) blobs.set(id, path);
  }
  const files: CredentialFile[] = [];
  for (const [id, path] of [...blobs].slice(0, MAX_CREDENTIAL_BLOBS)) {
    files.push({ path, text: decodeText((await tryGit(root, ['cat-file', 'blob', id])).stdout) ?? '' });
  }
  return files;
}
