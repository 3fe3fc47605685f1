import { basename } from 'node:path';
import { reviewTitle } from '../../domain/run-title.ts';
import { Git } from './git.ts';
import type { ReviewOptions } from './options.ts';

/** A diff that was handed in need not be of the branch that is checked out. */
async function sourceOf({ diff, diffFile, staged, base }: ReviewOptions, project: string): Promise<string> {
  if (diffFile !== undefined && diffFile !== '-') return basename(diffFile);
  if (diff !== undefined || diffFile !== undefined) return 'diff';
  const git = new Git(project);
  const [branch, commit] = await Promise.all([
    git.line(['symbolic-ref', '--quiet', '--short', 'HEAD']),
    git.line(['rev-parse', '--quiet', '--short', '--verify', 'HEAD']),
  ]);
  const head = [branch, commit].filter(Boolean).join(' @ ');
  return base !== undefined ? `${head} against ${base}` : staged ? `${head}, staged` : head;
}

/** `paths` are those of the files that the models see. */
export async function titleOfReview(options: ReviewOptions, project: string, paths: string[]): Promise<string> {
  return reviewTitle({ source: await sourceOf(options, project), paths, focus: options.focus });
}
