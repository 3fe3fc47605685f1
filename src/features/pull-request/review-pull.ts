// A pull request that a user names, reviewed from their own machine.
import type { CouncilRun } from '../../domain/documents/council/council-run.ts';
import { badArgs } from '../../domain/errors.ts';
import { option } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';
import { resolveProject } from '../../store/paths.ts';
import { digestOf } from '../memory/digest.ts';
import { localMemoryStore } from '../memory/memory-store.ts';
import { applyPack } from '../packs/apply.ts';
import type { ReviewOptions } from '../review/options.ts';
import type { ReviewContext } from '../review/prepare.ts';
import { checkOneTarget } from '../review/target.ts';
import { GitHub } from './github.ts';
import { locatePull } from './locate.ts';
import { resultOfRun } from './outcome.ts';
import { readPull } from './pull-diff.ts';
import { PullReview } from './pull-review.ts';

export interface NamedPull {
  context: ReviewContext;
  /** Publishes the run's verdict, if the user asked for that. */
  afterRun(run: CouncilRun): Promise<void>;
}

async function checkOptions(options: ReviewOptions): Promise<void> {
  checkOneTarget(options);
  if ((await applyPack('council', options)).options.tools?.length) {
    const hint = phrase`Check the branch out, and review it with ${option('base')}.`;
    throw badArgs(phrase`With ${option('tools')}, the models would read your files and not the pull request's.`, hint);
  }
  if (options.post && options.paths?.length) {
    const hint = phrase`Leave out the paths or ${option('post')}.`;
    throw badArgs('A review of some paths cannot be posted as the verdict on the whole pull request.', hint);
  }
}

export async function openNamedPull(pr: string, options: ReviewOptions): Promise<NamedPull> {
  const { post, onNotice = () => {} } = options;
  await checkOptions(options);
  const { number, ...connection } = await locatePull(pr, resolveProject(options.project));
  if (post && !connection.token) throw badArgs('Posting a review needs a GitHub token.', connection.accessHint);
  const github = new GitHub({ ...connection, onNotice });
  const { head, html_url: url } = await readPull(github, number);
  let isWhole = true;
  const review = new PullReview({
    github,
    pull: { number, headSha: head.sha },
    name: 'amicus review',
    localMemory: localMemoryStore(digestOf(connection.apiUrl, connection.repository.toLowerCase(), number)),
    onNotice,
    onWarning(title, detail) {
      isWhole = false;
      onNotice(`${title}. ${detail}`);
    },
  });
  const context = await review.open();
  if (!context) throw badArgs('The pull request got a new commit while it was being read.', 'Run the review again.');
  return {
    context,
    async afterRun(run) {
      const result = post ? resultOfRun(run) : undefined;
      if (result && 'verdict' in result && (await review.publish(result)) && isWhole) onNotice(`Posted to ${url}`);
    },
  };
}
