import { basename } from 'node:path';
import { reviewTitle } from '../../domain/run-title.ts';
import { Git } from './git.ts';
import type { ReviewOptions } from './options.ts';

/** A diff that was handed in need not be of the branch that is checked out. */
async function sourceOf(options: ReviewOptions, project: string): Promise<string> {
  const { diff, diffFile, staged, uncommitted, base, commit, range } = options;
  if (diffFile !== undefined && diffFile !== '-') return basename(diffFile);
  if (diff !== undefined || diffFile !== undefined) return 'diff';
  if (range !== undefined) return range.replace(/\b([0-9a-f]{7})[0-9a-f]{33,}\b/g, '$1');
  const git = new Git(project);
  const [branch, id] = await Promise.all([
    git.line(['symbolic-ref', '--quiet', '--short', 'HEAD']),
    git.line(['rev-parse', '--quiet', '--short', '--verify', `${commit ?? 'HEAD'}^{commit}`]),
  ]);
  if (commit !== undefined) return `commit ${id ?? commit}`;
  const head = [branch, id].filter(Boolean).join(' @ ');
  if (base !== undefined) return `${head} against ${base}${uncommitted ? ', with uncommitted work' : ''}`;
  return staged ? `${head}, staged` : head;
}

/** `paths` are those of the files that the models see. A change that was fetched has its own `name`. */
export async function titleOfReview(
  options: ReviewOptions,
  project: string,
  paths: string[],
  name?: string,
): Promise<string> {
  return reviewTitle({ source: name ?? (await sourceOf(options, project)), paths, focus: options.focus });
}
