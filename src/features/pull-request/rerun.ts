// A workflow that a comment starts cannot change the required check, which belongs to the run that the push started.
// So a denial runs that one again. It finds the denial, and calls no model, since no file has changed.
import { createActor, fromPromise, toPromise } from 'xstate';
import { badArgs } from '../../domain/errors.ts';
import { plural } from '../../domain/text/plain.ts';
import { rerunMachine, type WorkflowRunState } from '../../machines/rerun.ts';
import { type Conversation, type LineComment, readConversation, summariesIn } from './comments.ts';
import { hasWriteAccess, readDenyCommand } from './denials.ts';
import { type GitHub, hasStatus, unless } from './github.ts';
import { readPull } from './pull-diff.ts';
import { threadsIn } from './threads.ts';

const USAGE =
  "Reply /amicus deny <reason> in the issue's thread, or comment /amicus deny <id> <reason> with the id from the summary.";

interface WorkflowRun {
  id: number;
  workflow_id: number;
  event: string;
  status: string | null;
  conclusion: string | null;
}

/** Resolves to false if the run has passed or was replaced. */
async function rerunIfFailed(github: GitHub, number: number, id: number): Promise<boolean> {
  const path = `${github.repository}/actions/runs/${id}`;
  const read = (): Promise<WorkflowRun> => github.json('GET', path);

  async function readRun(hasWaited: boolean): Promise<WorkflowRunState> {
    const { status, conclusion } = await read();
    if (status !== 'completed') return 'running';
    if (conclusion === 'success' || conclusion === 'skipped') return 'passed';
    // Starting this run again would cancel one that began meanwhile.
    return hasWaited && !(await currentRuns(github, number, new Set([`${id}`]))).has(id) ? 'replaced' : 'failed';
  }

  async function restart(): Promise<boolean> {
    try {
      await github.json('POST', `${path}/rerun-failed-jobs`, {});
      return true;
    } catch (error) {
      // Another denial may have started it a moment ago.
      if (!hasStatus(error, 403) || (await read()).status === 'completed') throw error;
      return false;
    }
  }

  const chart = rerunMachine.provide({
    actors: { readRun: fromPromise(({ input }) => readRun(input.hasWaited)), restart: fromPromise(restart) },
  });
  const end = await toPromise(createActor(chart).start());
  if (end === 'timeout') throw badArgs('The review is still running.', 'When it has ended, run its failed jobs again.');
  return end === 'restarted';
}

/** The latest run, for the latest commit, of each workflow that made one of the runs in `earlierIds`. */
async function currentRuns(github: GitHub, number: number, earlierIds: ReadonlySet<string>): Promise<Set<number>> {
  const { head } = await readPull(github, number);
  const path = `${github.repository}/actions/runs`;
  const listed = await github.json<{ workflow_runs: WorkflowRun[] }>(
    'GET',
    `${path}?head_sha=${head.sha}&per_page=100`,
  );
  const runs = listed.workflow_runs.filter(({ event }) => event === 'pull_request' || event === 'pull_request_target');
  const current = new Set<number>();
  for (const id of earlierIds) {
    const earlier = await unless([404], github.json<WorkflowRun>('GET', `${path}/${id}`));
    const ids = runs.filter((run) => run.workflow_id === earlier?.workflow_id).map((run) => run.id);
    if (ids.length > 0) current.add(Math.max(...ids));
  }
  return current;
}

/** This job has no key with which to open a review's memory, so it goes by the text of the summaries. */
function isListed(conversation: Conversation, issueId: string | undefined): boolean {
  const summaryIds = summariesIn(conversation).map(({ id }) => id);
  return conversation.comments.some(({ id, body }) => summaryIds.includes(id) && body?.includes(`id \`${issueId}\``));
}

/** Acts on a new comment, and says what it did. It stores nothing: the review itself decides which denials count. */
export async function answerComment(
  github: GitHub,
  number: number,
  comment: Pick<LineComment, 'body' | 'user' | 'in_reply_to_id'>,
): Promise<string> {
  const command = readDenyCommand(comment.body);
  if (!command) return 'The comment is not a command of amicus.';
  if (!(await hasWriteAccess(github, comment.user))) return 'Only someone with write access can deny an issue.';
  const conversation = await readConversation(github, number);
  const thread = threadsIn(conversation).find((each) => each.comment.id === comment.in_reply_to_id);
  if (!thread && !command.id) throw badArgs('The denial names no issue.', USAGE);
  if (!command.reason) throw badArgs('The denial gives no reason.', USAGE);
  if (!thread && !isListed(conversation, command.id)) throw badArgs(`No summary lists the id ${command.id}.`, USAGE);
  const summaries = summariesIn(conversation).filter(({ job, run }) => run && (command.id || job === thread?.job));
  const runs = await currentRuns(github, number, new Set(summaries.map(({ run }) => run)));
  let started = 0;
  for (const id of runs) if (await rerunIfFailed(github, number, id)) started++;
  return started > 0
    ? `Started ${plural(started, 'review')} again, to count the denial.`
    : 'No review of this commit has failed. The next one counts the denial.';
}
