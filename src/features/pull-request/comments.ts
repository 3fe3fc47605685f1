// The comments of a pull request, and which of them are ours. A mark counts only at the very start of a comment that
// we wrote, where no text of a model can stand.
import { type GitHub, unless } from './github.ts';
import { pullPath } from './pull-diff.ts';

const WORKFLOW_LOGIN = 'github-actions[bot]';
const STICKY_MARK = '<!-- council-review-sticky -->';
const SUMMARY_MARK = /^<!-- council-review-sticky -->\r?\n<!-- amicus job=(\w+) run=(\d*) state=(\S*) -->/;

export interface Comment {
  id: number;
  node_id: string;
  html_url: string;
  body?: string;
  user: { login: string; type: string } | null;
}

export interface LineComment extends Comment {
  path: string;
  /** Missing once the line has changed. */
  line?: number | null;
  /** The first comment of its thread. */
  in_reply_to_id?: number;
}

export interface Summary {
  /** A hash of the job's name. */
  job: string;
  /** The workflow run that wrote it, if any. */
  run: string;
  sealedState: string;
}

export interface Conversation {
  /** The login that our token writes as. */
  self: string;
  comments: Comment[];
  lineComments: LineComment[];
}

/** The token of a workflow or an app has no user in the REST API, but GraphQL names its bot. */
async function ownLogin(github: GitHub): Promise<string> {
  if (!github.hasToken) return '';
  const user = await unless([403, 404], github.json<{ login: string }>('GET', '/user'));
  if (user) return user.login;
  const query = github.graphql<{ viewer: { login: string } }>('query { viewer { login } }');
  const answer = await unless([403, 404, 422], query);
  return answer ? answer.viewer.login.replace(/(?:\[bot])?$/, '[bot]') : WORKFLOW_LOGIN;
}

export async function listLineComments(github: GitHub, number: number): Promise<LineComment[]> {
  return (await unless([404], github.list<LineComment>(`${pullPath(github, number)}/comments`))) ?? [];
}

export async function readConversation(github: GitHub, number: number): Promise<Conversation> {
  return {
    self: await ownLogin(github),
    comments: await github.list<Comment>(`${github.repository}/issues/${number}/comments`),
    lineComments: await listLineComments(github, number),
  };
}

export function summariesIn({ self, comments }: Conversation): (Summary & { id: number })[] {
  return comments.flatMap(({ id, body = '', user }) => {
    const [, job, run = '', sealedState = ''] = SUMMARY_MARK.exec(body) ?? [];
    return job && user?.login === self ? { id, job, run, sealedState } : [];
  });
}

/** The job's own summary, or else one from a version of amicus that kept a single comment for all jobs. */
export function commentToReplace(conversation: Conversation, job: string): number | undefined {
  const isShared = ({ body = '', user }: Comment): boolean =>
    user?.login === conversation.self && body.startsWith(`${STICKY_MARK}\n## `);
  return (summariesIn(conversation).find((each) => each.job === job) ?? conversation.comments.find(isShared))?.id;
}

export function summaryMark({ job, run, sealedState }: Summary): string {
  return `${STICKY_MARK}\n<!-- amicus job=${job} run=${run} state=${sealedState} -->\n`;
}
