import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { structuredPatch } from 'diff';

export const HEAD_SHA = 'abc1234'.padEnd(40, '0');
export const WORKFLOW_USER = { login: 'github-actions[bot]', type: 'Bot' };
const BASE_SHA = 'ba5e';
const MAX_BODY_CHARS = 65_536;

type Files = Record<string, string>;
type Answer = [status: number, content: unknown, headers?: Record<string, string>];
export interface Exchange {
  method: string;
  url: URL;
  body: any;
  status: number;
  content: unknown;
}

const hunksOf = (before = '', after = '') => structuredPatch('', '', before, after, '', '', { context: 3 }).hunks;

function diffOf(base: Files, head: Files) {
  const changed = Object.keys(head).filter((path) => base[path] !== head[path]);
  const lines = changed.flatMap((path) => [
    `diff --git a/${path} b/${path}`,
    ...(path in base ? [`--- a/${path}`] : ['new file mode 100644', '--- /dev/null']),
    `+++ b/${path}`,
    ...hunksOf(base[path], head[path]).flatMap((hunk) => [
      `@@ -${hunk.oldLines && hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
      ...hunk.lines,
    ]),
  ]);
  return `${lines.join('\n')}\n`;
}

/** The part of GitHub's API that amicus uses, for pull request 7 of acme/shop. It also answers under /api, as Enterprise Server does. */
export async function gitHubStandIn(initial: object = {}) {
  const state = {
    /** Null stands for a diff that GitHub finds too large. */
    diff: '' as string | null,
    files: [] as object[],
    changedFiles: undefined as number | undefined,
    /** The entries of the base commit, beside those of `base`. */
    tree: [] as object[],
    isTreeTruncated: false,
    base: {} as Files,
    /** Set by `push`. */
    head: undefined as Files | undefined,
    headSha: HEAD_SHA,
    title: 'Add totals',
    description: null as string | null,
    commitMessages: ['Add a total'],
    comments: [] as { id: number; body: string; user: object }[],
    lineComments: [] as any[],
    reviews: [] as any[],
    /** The ids of the first comments of the resolved threads. */
    resolved: new Set<number>(),
    mayResolve: true,
    /** Who the token belongs to. */
    user: WORKFLOW_USER,
    permissions: { maintainer: 'write', reader: 'read' } as Record<string, string>,
    runs: [] as {
      id: number;
      workflow_id: number;
      head_sha: string;
      event: string;
      status: string;
      conclusion: string | null;
    }[],
    reruns: [] as number[],
    sarifs: [] as any[],
    requests: [] as { method: string; path: string; headers: Record<string, unknown>; body: string }[],
    /** A status, or a whole answer, in place of the real one. */
    refuse: (_request: string, _body?: any): number | Answer | undefined => undefined,
    /** Sees each exchange, and gives the content to send. */
    conform: (exchange: Exchange) => exchange.content,
    ...initial,
  };
  const sha = (value: unknown) => createHash('sha1').update(JSON.stringify(value)).digest('hex');

  function addComment(list: any[], fields: object, user: object = state.user) {
    const id = list.length + (list === state.comments ? 1 : 1001);
    const comment = { id, node_id: `C_${id}`, html_url: `https://github.com/acme/shop/pull/7#r${id}`, ...fields, user };
    list.push(comment);
    return comment;
  }

  function isInDiff({ path, line, start_line: first = line }: any) {
    const hunks = state.head && hunksOf(state.base[path], state.head[path]);
    return hunks?.some(({ newStart, newLines }) => newStart <= first && line < newStart + newLines) ?? true;
  }

  function graphql({ query, variables }: any): object {
    if (query.includes('viewer')) return { data: { viewer: { login: state.user.login } } };
    if (query.startsWith('mutation')) {
      if (!state.mayResolve)
        return { errors: [{ type: 'FORBIDDEN', message: 'Resource not accessible by integration' }] };
      state.resolved[query.includes('unresolve') ? 'delete' : 'add'](Number(variables.threadId.slice(2)));
      return { data: {} };
    }
    const firsts = state.lineComments.filter((comment) => !comment.in_reply_to_id);
    const end = Number(variables.after ?? 0) + 100;
    const nodes = firsts
      .slice(end - 100, end)
      .map(({ id, node_id }) => ({ id: `T_${id}`, comments: { nodes: [{ id: node_id }] } }));
    const pageInfo = { hasNextPage: end < firsts.length, endCursor: `${end}` };
    return { data: { repository: { pullRequest: { reviewThreads: { nodes, pageInfo } } } } };
  }

  function answer(request: string, accept: string, query: URLSearchParams, body: any): Answer {
    const size = Math.min(100, Number(query.get('per_page') ?? 30));
    const page = (items: unknown[]) => items.slice((Number(query.get('page') ?? 1) - 1) * size).slice(0, size);
    const notFound: Answer = [404, { message: 'Not Found' }];
    const refusal = state.refuse(request, body);
    if (Array.isArray(refusal)) return refusal;
    if (refusal) return [refusal, { message: 'Resource not accessible by integration' }];
    const written = [body, ...(body?.comments ?? [])];
    if (written.some((each) => each?.body?.length > MAX_BODY_CHARS)) return [422, { message: 'Body is too long' }];
    if (written.some((each) => each?.line && !isInDiff(each))) return [422, { message: 'Line could not be resolved' }];

    const comment =
      state.comments.find(({ id }) => request === `PATCH /issues/comments/${id}`) ??
      state.lineComments.find(({ id }) => request === `PATCH /pulls/comments/${id}`);
    if (comment) return [200, Object.assign(comment, body)];
    const path = /^GET \/contents\/(.*)/.exec(request)?.[1];
    if (path) {
      const file = { [BASE_SHA]: state.base, [state.headSha]: state.head }[query.get('ref') ?? '']?.[
        decodeURIComponent(path)
      ];
      if (file === undefined) return notFound;
      const bytes = Buffer.from(file);
      return [200, { type: 'file', path, size: bytes.length, encoding: 'base64', content: bytes.toString('base64') }];
    }
    const login = /^GET \/collaborators\/(.*)\/permission/.exec(request)?.[1];
    if (login) return state.permissions[login] ? [200, { permission: state.permissions[login] }] : notFound;
    for (const run of state.runs) {
      if (request === `GET /actions/runs/${run.id}`) return [200, run];
      if (request !== `POST /actions/runs/${run.id}/rerun-failed-jobs`) continue;
      if (run.status !== 'completed') return [403, { message: 'This workflow is already running' }];
      state.reruns.push(run.id);
      return [201, {}];
    }

    switch (request) {
      case 'GET /pulls/7':
        if (accept.includes('diff')) {
          return state.diff === null ? [406, { message: 'Sorry, the diff is too large.' }] : [200, state.diff];
        }
        return [
          200,
          {
            ...{ html_url: 'https://github.com/acme/shop/pull/7', title: state.title, body: state.description },
            ...{ head: { sha: state.headSha }, base: { sha: BASE_SHA } },
            changed_files: state.changedFiles ?? state.files.length,
          },
        ];
      case 'GET /pulls/7/files':
        return [200, page(state.files)];
      case 'GET /pulls/7/commits':
        return [
          200,
          page(state.commitMessages.map((message) => ({ commit: { message }, parents: [{ sha: BASE_SHA }] }))),
        ];
      case `GET /git/trees/${BASE_SHA}`: {
        const entries = Object.entries(state.base).map(([path, file]) => ({ path, mode: '100644', sha: sha(file) }));
        return [
          200,
          { tree: state.isTreeTruncated ? [] : [...state.tree, ...entries], truncated: state.isTreeTruncated },
        ];
      }
      case 'GET /issues/7/comments':
        return [200, page(state.comments)];
      case 'POST /issues/7/comments':
        return [201, addComment(state.comments, body)];
      case 'GET /pulls/7/comments':
        return [200, page(state.lineComments)];
      case 'POST /pulls/7/comments':
        return [201, addComment(state.lineComments, body)];
      case 'POST /pulls/7/reviews':
        for (const each of body.comments) addComment(state.lineComments, each);
        return [200, { id: state.reviews.push(body) }];
      case 'GET /actions/runs':
        return [200, { workflow_runs: state.runs.filter((run) => run.head_sha === query.get('head_sha')) }];
      case 'POST /code-scanning/sarifs':
        return [202, { id: `${state.sarifs.push(body)}` }];
      case 'POST /graphql':
        return [200, graphql(body)];
      case 'GET /user':
        return state.user.type === 'Bot'
          ? [403, { message: 'Resource not accessible by integration' }]
          : [200, state.user];
      default:
        return notFound;
    }
  }

  const server = createServer(async (request, response) => {
    const { method = '', headers } = request;
    const url = new URL(
      (request.url ?? '').replace(/^\/api(?:\/v3(?!\/graphql)|(?=\/graphql))/, ''),
      'http://127.0.0.1',
    );
    const sent = await text(request);
    const body = sent ? JSON.parse(sent) : null;
    state.requests.push({ method, path: url.pathname, headers, body: sent });
    const name = `${method} ${url.pathname.replace('/repos/acme/shop', '')}`;
    const [status, given, replyHeaders] = answer(name, headers.accept ?? '', url.searchParams, body);
    const content = state.conform({ method, url, body, status, content: given });
    response.writeHead(status, replyHeaders).end(typeof content === 'string' ? content : JSON.stringify(content));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return Object.assign(state, {
    url: `http://127.0.0.1:${(server.address() as any).port}`,
    close: () => server.close(),
    /** Makes a new commit, in which `changes` lie over the base. */
    push(changes: Files) {
      state.head = { ...state.base, ...changes };
      state.diff = diffOf(state.base, state.head);
      state.headSha = sha([state.headSha, changes]);
    },
    threads: () => state.lineComments.filter((each) => !each.in_reply_to_id && each.user === state.user),
    reply: (thread: any, login: string, body: string) =>
      addComment(state.lineComments, { body, path: thread.path, in_reply_to_id: thread.id }, { login, type: 'User' }),
    comment: (login: string, body: string) => addComment(state.comments, { body }, { login, type: 'User' }),
  });
}
