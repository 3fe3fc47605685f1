// One job's review of one commit of a pull request: what it reads before the models are called, and posts after.
import type { ReviewMemory } from '../../domain/documents/scoring/review-memory.ts';
import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { messageOf } from '../../domain/errors.ts';
import { claimsOf } from '../../domain/memory/apply-recall.ts';
import { plural } from '../../domain/text/plain.ts';
import { digestOf } from '../memory/digest.ts';
import type { MemoryStore } from '../memory/memory-store.ts';
import { markdownCode } from '../report/markdown-text.ts';
import { issueViews } from '../report/view/issues.ts';
import type { ReviewContext } from '../review/prepare.ts';
import {
  type Conversation,
  commentToReplace,
  listLineComments,
  readConversation,
  summariesIn,
  summaryMark,
} from './comments.ts';
import { issueId, standingDenials } from './denials.ts';
import { brief, draftThread } from './describe-issue.ts';
import { describeResult, MAX_COMMENT_CHARS } from './describe-result.ts';
import { DiffLines } from './diff-lines.ts';
import { fetchChange } from './fetch-change.ts';
import type { GitHub } from './github.ts';
import type { Result } from './outcome.ts';
import { type PullRequest, readPull } from './pull-diff.ts';
import { NO_STATE, openState, type PullState, sealState } from './state.ts';
import {
  pairThreads,
  postThreads,
  settleThreads,
  type Thread,
  type ThreadStatus,
  threadBody,
  threadsIn,
} from './threads.ts';

/** For one job. Further issues are in its summary. */
const MAX_OPEN_THREADS = 20;
const MAX_FIXED = 50;

export interface PullJob {
  github: GitHub;
  pull: PullRequest;
  /** Each name has its own summary, threads and memory. */
  name: string;
  workflowRun?: { id: string; url: string | undefined };
  /** Remembers the reviews that were not posted too. */
  localMemory?: MemoryStore;
  onNotice(text: string): void;
  /** A verdict is paid for and stands, whatever GitHub refuses afterwards. */
  onWarning(title: string, detail: string): void;
}

export class PullReview {
  /** A hash of the job's name. */
  readonly id: string;
  readonly #job: PullJob;
  readonly #scope: string;
  #state: PullState | undefined;
  #diff: Uint8Array = new Uint8Array();
  #newMemory: ReviewMemory | undefined;

  constructor(job: PullJob) {
    this.#job = job;
    this.id = digestOf(job.name).slice(0, 16);
    this.#scope = `${job.github.repository.toLowerCase()} ${job.pull.number} ${this.id}`;
  }

  /** What to hand to the review. Null when a newer push has replaced the commit. */
  async open(): Promise<ReviewContext | null> {
    const { github, pull, localMemory, onNotice } = this.#job;
    const fetched = await fetchChange(github, pull);
    if (!fetched) return null;
    this.#diff = fetched.diff;
    const conversation = await readConversation(github, pull.number);
    const sealed = this.#sealedState(conversation);
    const stored = sealed ? openState(sealed, this.#scope) : NO_STATE;
    if (!stored)
      onNotice('The memory in the summary comment was edited, or signed with another key, so it is not used.');
    const denials = await standingDenials(github, conversation, this.id, stored ?? NO_STATE);
    this.#state = { ...(stored ?? NO_STATE), denials };
    const memoryStore: MemoryStore = {
      load: async () => (await localMemory?.load()) ?? stored?.memory,
      save: (memory) => {
        this.#newMemory = memory;
        return localMemory?.save(memory);
      },
    };
    return { fetched, memoryStore, dismissals: denials.map(({ dismissal }) => dismissal) };
  }

  /** Posts the threads and the summary. Resolves to false if a newer push has replaced the commit. */
  async publish(result: Result): Promise<boolean> {
    const { github, pull, onNotice } = this.#job;
    const latest = await readPull(github, pull.number).catch(() => undefined);
    // A newer commit's review may have ended first, and its summary must stand.
    if (latest && latest.head.sha !== pull.headSha) {
      onNotice('A newer push has replaced this commit, so nothing is posted.');
      return false;
    }
    await this.#attempt('The comment was not posted', () => this.#post(result));
    return true;
  }

  #sealedState(conversation: Conversation): string {
    return summariesIn(conversation).find(({ job }) => job === this.id)?.sealedState ?? '';
  }

  #attempt<Value>(title: string, work: () => Promise<Value>): Promise<Value | undefined> {
    return work().catch((error: unknown) => {
      this.#job.onWarning(title, `${messageOf(error)}\nThe token needs the permission pull-requests: write.`);
      return undefined;
    });
  }

  /** An issue that was posted and that the new memory no longer holds is fixed, in this review or an unposted one. */
  #nextState(state: PullState, memory: ReviewMemory): PullState {
    const isGone = ({ fingerprint }: { fingerprint: string }): boolean =>
      memory.issues.every(({ issue }) => issue.fingerprint !== fingerprint);
    const fixedNow = (state.memory?.issues ?? []).flatMap(({ issue, claims: [claim = ''] }) => {
      const { fingerprint, severity, recommended, anchor } = issue;
      return recommended && isGone(issue) ? { fingerprint, severity, recommended, claim, path: anchor.path } : [];
    });
    return { memory, denials: state.denials, fixed: [...fixedNow, ...state.fixed.filter(isGone)].slice(0, MAX_FIXED) };
  }

  async #post(result: Result): Promise<void> {
    const { github, pull, name, workflowRun } = this.#job;
    // Read again, since a review takes minutes, and another run may have posted meanwhile.
    const conversation = await readConversation(github, pull.number);
    const replaced = commentToReplace(conversation, this.id);
    if (result.outcome === 'skipped' && replaced === undefined) return;
    if (result.outcome === 'skipped') await this.#settleWithdrawn(conversation);
    const state = this.#state && this.#newMemory && this.#nextState(this.#state, this.#newMemory);
    const threadUrls =
      'verdict' in result ? await this.#updateThreads(result.verdict, conversation, state?.fixed ?? []) : undefined;
    // A run that ends without a verdict must not make the next one forget.
    const sealedState = state ? sealState(state, this.#scope) : this.#sealedState(conversation);
    const mark = summaryMark({ job: this.id, run: workflowRun?.id ?? '', sealedState });
    const footer = [
      markdownCode(brief(name, 200)),
      `Commit ${markdownCode(pull.headSha.slice(0, 7))}`,
      workflowRun?.url && `[Workflow run](${workflowRun.url})`,
    ];
    const summary = describeResult(result, {
      maxChars: MAX_COMMENT_CHARS - mark.length,
      footer: footer.filter(Boolean).join(' · '),
      fixed: state?.fixed,
      idOf: (fingerprint) => issueId(this.id, fingerprint),
      threadUrls,
    });
    const body = mark + summary;
    if (replaced === undefined)
      await github.json('POST', `${github.repository}/issues/${pull.number}/comments`, { body });
    else await github.json('PATCH', `${github.repository}/issues/comments/${replaced}`, { body });
  }

  async #settle(threads: readonly Thread[], statusOf: (thread: Thread) => ThreadStatus): Promise<void> {
    const { github, pull, onWarning } = this.#job;
    const changes = new Map(
      threads.filter((each) => statusOf(each) !== each.status).map((each) => [each, statusOf(each)]),
    );
    if (changes.size === 0) return;
    const mayResolve = await this.#attempt('No thread was resolved', () => settleThreads(github, pull.number, changes));
    if (mayResolve === false) {
      onWarning(
        'Threads were labelled, and not resolved',
        'To resolve one, GitHub asks for the permission contents: write.',
      );
    }
  }

  /** With nothing left to review there is no verdict, but an issue is fixed if its file has left the change. */
  #settleWithdrawn(conversation: Conversation): Promise<void> {
    const lines = new DiffLines(this.#diff);
    const open = threadsIn(conversation).filter(({ job, status }) => job === this.id && status === 'open');
    return this.#settle(open, ({ comment }) => (lines.touches(comment.path) ? 'open' : 'fixed'));
  }

  /** Resolves to the address of each issue's thread, by fingerprint. */
  async #updateThreads(
    verdict: Verdict,
    { self, lineComments }: Conversation,
    fixed: PullState['fixed'],
  ): Promise<Map<string, string>> {
    const { github, pull } = this.#job;
    const ownThreads = (comments: typeof lineComments): Thread[] =>
      threadsIn({ self, lineComments: comments }).filter(({ job }) => job === this.id);
    const views = new Map(issueViews(verdict).map((view) => [view.id, view]));
    const issues = verdict.issues.flatMap((issue) => {
      const { fingerprint, anchor, evidence } = issue;
      const view = views.get(issue.id);
      const claims = claimsOf(issue, verdict.findings);
      return view && fingerprint ? { view, fingerprint, claims, path: anchor?.path, line: evidence.line } : [];
    });
    const threads = ownThreads(lineComments);
    let pairs = pairThreads(threads, issues);

    const issueOf = new Map([...pairs].map(([{ view }, thread]) => [thread, view]));
    const statusOf = (thread: Thread): ThreadStatus => {
      const issue = issueOf.get(thread);
      if (issue?.state === 'dismissed') return 'dismissed';
      if (issue?.recommended) return 'open';
      const isFixed = !issue && fixed.some(({ fingerprint }) => fingerprint === thread.fingerprint);
      return isFixed ? 'fixed' : thread.status;
    };
    await this.#settle(threads, statusOf);

    const lines = new DiffLines(this.#diff);
    const room = MAX_OPEN_THREADS - threads.filter((thread) => statusOf(thread) === 'open').length;
    const drafts = issues
      .filter((issue) => issue.view.recommended && issue.view.severity !== 'nit' && !pairs.has(issue))
      .flatMap((issue) => {
        const draft = draftThread(issue.view, lines);
        return draft ? { ...draft, body: threadBody(this.id, issue, 'open', draft.body) } : [];
      })
      .slice(0, Math.max(0, room));
    if (drafts.length > 0) {
      const body = `Council review: ${plural(drafts.length, 'issue')} to look at. The summary comment has the verdict.`;
      await this.#attempt('No thread was posted', () => postThreads(github, pull, body, drafts));
      // What GitHub really holds decides which issues the summary has to give in full.
      pairs = pairThreads(ownThreads(await listLineComments(github, pull.number).catch(() => lineComments)), issues);
    }
    return new Map([...pairs].map(([{ fingerprint }, { comment }]) => [fingerprint, comment.html_url]));
  }
}
