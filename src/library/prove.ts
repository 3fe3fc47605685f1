import { badArgs } from '../domain/errors.ts';
import type { OptionsOf } from '../domain/options/options.ts';
import * as proof from '../features/proof/prove-issues.ts';
import { call } from './call.ts';
import { type Controls, type CouncilResult, withVerdict } from './library.ts';

export interface ProveOptions extends OptionsOf<'prove'>, Controls, Pick<proof.ProveOptions, 'run' | 'issues'> {}

/**
 * Has provers write a test for issues of a finished review, and runs each in a sandbox. The outcome is each issue's
 * `proof`. It rejects only before any call is made.
 */
export async function proveIssues(options: ProveOptions): Promise<CouncilResult> {
  if (typeof options?.run !== 'string') throw badArgs('No run is named.', "Give a review's id or directory as run.");
  const { issues = [] } = options;
  if (!Array.isArray(issues) || !issues.every((id) => typeof id === 'string')) {
    throw badArgs('issues is not a list of ids.', 'Give it as ["issue-1"], or leave it out.');
  }
  return withVerdict(await call('prove', options, proof.proveIssues, ['run', 'issues']));
}
