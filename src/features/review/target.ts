// Which two states of a repository a review compares.
import { badArgs } from '../../domain/errors.ts';
import { type OptionName, option } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';
import type { CopySource } from '../../store/copy/project-copy.ts';
import type { Git } from './git.ts';
import type { ReviewOptions } from './options.ts';
import { commitOf, emptyTreeOf, headOf } from './repository.ts';

export interface Comparison {
  /** A commit, or the empty tree. */
  start: string;
  end: CopySource;
}

export interface Target extends Comparison {
  /** Where the rules are read: the base as it is now, so that a branch cannot choose old rules by starting early. */
  trusted: string;
  /** The commits under review, as arguments of `git log`. */
  commits?: string[];
}

type RevisionOption = 'base' | 'commit' | 'range';

const RANGE = /^(.*?)\.{2,3}(?!\.)(.*)$/s;
/** What git gives a pre-push hook for a branch that the remote does not have. */
const NO_COMMIT = /^0{7,}$/;
const FETCH_MORE = 'In a shallow clone, run git fetch --unshallow first.';

async function namedCommit(git: Git, key: RevisionOption, ref: string): Promise<string> {
  const commit = await commitOf(git, ref);
  if (commit) return commit;
  const hint = ref.includes('..')
    ? phrase`For the commits between two revisions, use ${option('range', ref)}.`
    : 'Name a branch, tag or commit, such as main or origin/main; git fetch may be needed.';
  throw badArgs(phrase`${option(key)} "${ref}" is not a commit in this repository.`, hint);
}

/** The commits that `tip` has and `base` lacks, compared from where the two parted. */
async function sinceFork(git: Git, key: RevisionOption, base: string, tip: string): Promise<Target> {
  const [trusted, revision] = [await namedCommit(git, key, base), await namedCommit(git, key, tip)];
  const start = await git.line(['merge-base', trusted, revision]);
  if (!start) throw badArgs(`${tip} shares no history with "${base}".`, FETCH_MORE);
  return { start, end: { revision }, trusted, commits: [`${trusted}..${revision}`] };
}

/** A merge is compared with its first parent. */
async function oneCommit(git: Git, ref: string): Promise<Target> {
  const revision = await namedCommit(git, 'commit', ref);
  const parent = await commitOf(git, `${revision}^`);
  // At the edge of a shallow clone, a commit only seems to be the first.
  if (!parent && /^tree \w+\nparent /.test(`${await git.run(['cat-file', 'commit', revision])}`)) {
    throw badArgs(`The commit before ${ref} is not in this repository.`, FETCH_MORE);
  }
  const start = parent ?? (await emptyTreeOf(git));
  return { start, end: { revision }, trusted: start, commits: parent ? [`${parent}..${revision}`] : [revision] };
}

/** The commits of `tip` that no remote has. */
async function unpushed(git: Git, tip: string): Promise<Target> {
  const revision = await namedCommit(git, 'range', tip);
  const commits = [revision, '--not', '--remotes'];
  const listed = `${await git.run(['rev-list', '--boundary', ...commits])}`;
  const pushed = listed.match(/(?<=^-)\w+/gm) ?? [];
  // After a merge there are several, and the oldest may be an ancestor of the others.
  const newest = pushed.length > 1 ? await git.line(['merge-base', '--independent', ...pushed]) : pushed[0];
  const start = listed === '' ? revision : (newest?.split('\n')[0] ?? (await emptyTreeOf(git)));
  return { start, end: { revision }, trusted: start, commits };
}

function commitRange(git: Git, range: string): Promise<Target> {
  const [, from, to] = RANGE.exec(range.trim()) ?? [];
  if (from === undefined || (!from && !to)) {
    const hint = phrase`Give two revisions, as in ${option('range', 'v1.0..v1.1')}, or use ${option('commit')} for one.`;
    throw badArgs(phrase`${option('range')} "${range}" is not a range.`, hint);
  }
  return NO_COMMIT.test(from) ? unpushed(git, to || 'HEAD') : sinceFork(git, 'range', from || 'HEAD', to || 'HEAD');
}

export async function resolveTarget(git: Git, options: ReviewOptions): Promise<Target> {
  const { staged, uncommitted, base, commit, range } = options;
  if (commit !== undefined) return oneCommit(git, commit);
  if (range !== undefined) return commitRange(git, range);
  if (base !== undefined) {
    const branch = await sinceFork(git, 'base', base, 'HEAD');
    return uncommitted ? { ...branch, end: 'working-tree' } : branch;
  }
  const head = await headOf(git);
  return { start: head, end: staged ? 'index' : 'working-tree', trusted: head };
}

/** The options that were given and that each choose what to review. A branch may come with its uncommitted work. */
export function targetOptionsIn(options: ReviewOptions): OptionName[] {
  const keys = ['staged', 'uncommitted', 'base', 'commit', 'range', 'pr', 'diffFile', 'diff'] as const;
  const given = keys.filter((key) => options[key] !== undefined && options[key] !== false);
  return given.filter((key) => key !== 'uncommitted' || !given.includes('base'));
}

/** The option that chooses what to review, if any. */
export function checkOneTarget(options: ReviewOptions): OptionName | undefined {
  const [first, second] = targetOptionsIn(options);
  if (first && second) {
    throw badArgs(phrase`${option(first)} and ${option(second)} each choose what to review.`, 'Pass one of them.');
  }
  if (options.post && first !== 'pr') {
    throw badArgs(
      phrase`${option('post')} publishes to a pull request, and none is named.`,
      phrase`Name one with ${option('pr')}.`,
    );
  }
  return first;
}
