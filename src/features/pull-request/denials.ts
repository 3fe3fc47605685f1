// `/amicus deny <reason>` in an issue's thread, or `/amicus deny <id> <reason>` anywhere on the pull request.
import type { RememberedIssue } from '../../domain/documents/scoring/review-memory.ts';
import { dismissalOf } from '../../domain/memory/dismissal.ts';
import { digestOf } from '../memory/digest.ts';
import type { Comment, Conversation } from './comments.ts';
import { type GitHub, unless } from './github.ts';
import type { Denial, PullState } from './state.ts';
import { type KnownIssue, pairThreads, threadsIn } from './threads.ts';

const COMMAND = /^\s*\/amicus[ \t]+deny(?![\w-]):?\s*(.*)$/is;
const LEADING_ID = /^`?([0-9a-f]{8})\b`?[\s:,]*/i;

export interface DenyCommand {
  /** The issue that it names. Without one, it is about the thread that it replies to. */
  id?: string;
  reason: string;
}

/** The id by which a person names an issue. Two jobs may give one fingerprint to different issues. */
export function issueId(job: string, fingerprint: string): string {
  return digestOf(job, fingerprint).slice(0, 8);
}

/** The command has to start the comment, so that quoting or explaining it does nothing. */
export function readDenyCommand(body = ''): DenyCommand | undefined {
  const words = COMMAND.exec(body)?.[1];
  if (words === undefined) return undefined;
  return { id: LEADING_ID.exec(words)?.[1]?.toLowerCase(), reason: words.replace(LEADING_ID, '').trim() };
}

/** A comment's `author_association` will not do: a member or a collaborator may have only read access. */
export async function hasWriteAccess(github: GitHub, user: Comment['user']): Promise<boolean> {
  if (!user || user.type === 'Bot') return false;
  const path = `${github.repository}/collaborators/${encodeURIComponent(user.login)}/permission`;
  const answer = await unless([403, 404], github.json<{ permission: string }>('GET', path));
  return answer?.permission === 'admin' || answer?.permission === 'write';
}

function known(remembered: RememberedIssue): KnownIssue & RememberedIssue {
  const { fingerprint, anchor, evidence } = remembered.issue;
  return { ...remembered, fingerprint, path: anchor.path, line: evidence.line };
}

/**
 * The denials that stand. Each is tied, when it is first seen, to the code that was last reviewed, so it does not
 * excuse a later edit. Deleting its comment takes it back.
 */
export async function standingDenials(
  github: GitHub,
  conversation: Conversation,
  job: string,
  state: PullState,
): Promise<Denial[]> {
  const issues = (state.memory?.issues ?? []).map(known);
  const threads = threadsIn(conversation).filter((thread) => thread.job === job);
  const byThread = new Map([...pairThreads(threads, issues)].map(([issue, { comment }]) => [comment.id, issue]));
  const candidates = [
    ...conversation.comments.map((comment) => ({ comment, source: `comment ${comment.id}`, thread: 0 })),
    ...conversation.lineComments.map((comment) => ({
      comment,
      source: `reply ${comment.id}`,
      thread: comment.in_reply_to_id ?? 0,
    })),
  ];
  const mayDeny = new Map<string | undefined, boolean>();
  const denials: Denial[] = [];
  for (const { comment, source, thread } of candidates) {
    const command = readDenyCommand(comment.body);
    if (!command?.reason) continue;
    const earlier = state.denials.find((denial) => denial.source === source);
    const issue = issues.find(({ fingerprint }) => issueId(job, fingerprint) === command.id) ?? byThread.get(thread);
    if (earlier) denials.push(earlier);
    if (earlier || !issue) continue;
    const login = comment.user?.login;
    if (!mayDeny.has(login)) mayDeny.set(login, await hasWriteAccess(github, comment.user));
    if (mayDeny.get(login)) denials.push({ source, dismissal: dismissalOf(issue, `${login}: ${command.reason}`) });
  }
  return denials;
}
