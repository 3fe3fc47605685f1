// One thread for each issue: finds those that exist, posts the new ones in one review, and resolves the settled ones.
import { fieldsOf, parseJson } from '../../domain/json.ts';
import { pairIssues, type Sighting } from '../../domain/memory/same-issue.ts';
import type { Conversation, LineComment } from './comments.ts';
import { type GitHub, hasStatus, MAX_PAGES, unless } from './github.ts';
import { type PullRequest, pullPath } from './pull-diff.ts';

const THREAD_MARK =
  /^<!-- amicus thread job=(\w+) issue=(\w+) status=(open|fixed|dismissed) claims=([\w+/=]*) -->\r?\n/;
const STATUS_LINES = { open: '', fixed: '**Fixed.**\n\n', dismissed: '**Dismissed.**\n\n' };
const STATUS_LINE = /^\*\*(?:Fixed|Dismissed)\.\*\*\s+/;

const THREADS_QUERY = `query ($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $after) {
        nodes { id comments(first: 1) { nodes { id } } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
}`;

export type ThreadStatus = keyof typeof STATUS_LINES;

export interface KnownIssue extends Sighting {
  fingerprint: string;
}

export interface Thread extends KnownIssue {
  job: string;
  status: ThreadStatus;
  comment: LineComment;
}

/** A comment of a review, as GitHub takes it. */
export interface NewThread {
  path: string;
  line: number;
  side: 'RIGHT';
  start_line?: number;
  start_side?: 'RIGHT';
  body: string;
}

/** The mark holds the claims, so that an issue is known again even when the summary has been deleted. */
export function threadBody(job: string, issue: KnownIssue, status: ThreadStatus, text: string): string {
  const claims = Buffer.from(JSON.stringify({ claims: issue.claims })).toString('base64');
  const mark = `<!-- amicus thread job=${job} issue=${issue.fingerprint} status=${status} claims=${claims} -->`;
  return `${mark}\n${STATUS_LINES[status]}${text}`;
}

export function threadsIn({ self, lineComments }: Omit<Conversation, 'comments'>): Thread[] {
  return lineComments.flatMap((comment) => {
    const [, job, fingerprint = '', status, encoded = ''] = THREAD_MARK.exec(comment.body ?? '') ?? [];
    if (!job || comment.user?.login !== self || comment.in_reply_to_id) return [];
    const { claims } = fieldsOf(parseJson(`${Buffer.from(encoded, 'base64')}`));
    const issue = { fingerprint, claims: Array.isArray(claims) ? claims.map(String) : [] };
    const place = { path: comment.path, line: comment.line ?? undefined };
    return { ...issue, ...place, job, status: status as ThreadStatus, comment };
  });
}

/** A fixed issue's fingerprint is free for another defect on its line, so only the claims can tell that it is back. */
export function pairThreads<Issue extends KnownIssue>(
  threads: readonly Thread[],
  issues: readonly Issue[],
): Map<Issue, Thread> {
  const pairs = new Map<Issue, Thread>();
  for (const issue of issues) {
    const thread = threads.findLast(
      ({ fingerprint, status }) => fingerprint === issue.fingerprint && status !== 'fixed',
    );
    if (thread) pairs.set(issue, thread);
  }
  const taken = new Set(pairs.values());
  const alike = pairIssues(
    threads.filter((thread) => !taken.has(thread)),
    issues.filter((issue) => !pairs.has(issue)),
  );
  return new Map([...pairs, ...alike]);
}

/** GitHub refuses a whole review for one line that it does not find in the diff. Each thread is then tried alone. */
export async function postThreads(
  github: GitHub,
  pull: PullRequest,
  body: string,
  comments: NewThread[],
): Promise<void> {
  const path = pullPath(github, pull.number);
  const commit = { commit_id: pull.headSha };
  try {
    await github.json('POST', `${path}/reviews`, { ...commit, event: 'COMMENT', body, comments });
  } catch (error) {
    if (!hasStatus(error, 422)) throw error;
    for (const comment of comments)
      await unless([422], github.json('POST', `${path}/comments`, { ...commit, ...comment }));
  }
}

interface ThreadPage {
  nodes: { id: string; comments: { nodes: { id: string }[] } }[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

/** The id of each thread, by that of its first comment. Only GraphQL knows threads. */
async function threadIds(github: GitHub, number: number): Promise<Map<string | undefined, string>> {
  const [, , owner, name] = github.repository.split('/');
  const ids = new Map<string | undefined, string>();
  let after: string | null = null;
  for (let page = 0; page < MAX_PAGES; page++) {
    const answer: { repository: { pullRequest: { reviewThreads: ThreadPage } } } = await github.graphql(THREADS_QUERY, {
      owner,
      name,
      number,
      after,
    });
    const { nodes, pageInfo } = answer.repository.pullRequest.reviewThreads;
    for (const { id, comments } of nodes) ids.set(comments.nodes[0]?.id, id);
    if (!pageInfo.hasNextPage) break;
    after = pageInfo.endCursor;
  }
  return ids;
}

/**
 * Resolves or reopens each thread, and writes its new status into it. That is done once, so a person who reopens a
 * thread is not overruled. Resolves to false if the token may not resolve threads, which are then only labelled.
 */
export async function settleThreads(
  github: GitHub,
  number: number,
  changes: ReadonlyMap<Thread, ThreadStatus>,
): Promise<boolean> {
  const ids = await unless([403, 404], threadIds(github, number));
  let mayResolve = ids !== undefined;
  for (const [thread, status] of changes) {
    const { id, node_id: nodeId, body = '' } = thread.comment;
    const threadId = ids?.get(nodeId);
    if (threadId && mayResolve) {
      const field = status === 'open' ? 'unresolveReviewThread' : 'resolveReviewThread';
      const mutation = `mutation ($threadId: ID!) { ${field}(input: { threadId: $threadId }) { thread { id } } }`;
      mayResolve = (await unless([403], github.graphql(mutation, { threadId }))) !== undefined;
    }
    const text = body.replace(THREAD_MARK, '').replace(STATUS_LINE, '');
    const edit = { body: threadBody(thread.job, thread, status, text) };
    await github.json('PATCH', `${github.repository}/pulls/comments/${id}`, edit);
  }
  return mayResolve;
}
