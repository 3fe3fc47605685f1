// Which two states of a repository a review compares.

import { badArgs } from '../../domain/errors.ts';
import { option } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';
import type { Git } from './git.ts';
import type { ReviewOptions } from './options.ts';
import { commitOf, headOf } from './repository.ts';

export type TargetEnd = 'working-tree' | 'index' | { revision: string };

export interface Target {
  /** A commit, or the empty tree. */
  start: string;
  end: TargetEnd;
  /** The commits under review, as `git log` takes them. */
  commits?: string;
}

async function namedCommit(git: Git, key: 'base', ref: string): Promise<string> {
  const commit = await commitOf(git, ref);
  if (commit) return commit;
  const hint = 'Name a branch, tag or commit, such as main or origin/main; git fetch may be needed.';
  throw badArgs(phrase`${option(key)} "${ref}" is not a commit in this repository.`, hint);
}

/** The commits that `tip` has and `base` lacks, compared from where the two parted. */
async function sinceFork(git: Git, key: 'base', base: string, tip: string): Promise<Required<Target>> {
  const [from, revision] = [await namedCommit(git, key, base), await commitOf(git, tip)];
  const start = revision && (await git.line(['merge-base', from, revision]));
  if (revision && start) return { start, end: { revision }, commits: `${start}..${revision}` };
  throw badArgs(`${tip} shares no history with "${base}".`, 'In a shallow clone, run git fetch --unshallow first.');
}

export async function resolveTarget(git: Git, { staged, base }: ReviewOptions): Promise<Target> {
  if (base !== undefined) return sinceFork(git, 'base', base, 'HEAD');
  return { start: await headOf(git), end: staged ? 'index' : 'working-tree' };
}
