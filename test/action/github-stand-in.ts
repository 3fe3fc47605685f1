import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

export const HEAD_SHA = 'abc1234'.padEnd(40, '0');
const WORKFLOW_USER = { login: 'github-actions[bot]', type: 'Bot' };

/** The part of GitHub's REST API that the action uses, for pull request 7 of acme/shop. */
export async function gitHubStandIn(initial: object = {}) {
  const state = {
    /** Null stands for a diff that GitHub finds too large. */
    diff: '' as string | null,
    files: [] as object[],
    changedFiles: undefined as number | undefined,
    /** The files of the base commit. */
    tree: [] as object[],
    headSha: HEAD_SHA,
    comments: [] as { id: number; body: string; user: object }[],
    sarifs: [] as any[],
    requests: [] as { method: string; path: string; headers: object; body: string }[],
    /** A status to answer with in place of the real answer. */
    refuse: (_request: string): number | undefined => undefined,
    ...initial,
  };

  function answer(request: string, accept: string, query: URLSearchParams, body: any): [number, unknown] {
    const size = Number(query.get('per_page') ?? 30);
    const page = (items: unknown[]) => items.slice((Number(query.get('page') ?? 1) - 1) * size).slice(0, size);
    const comment = state.comments.find(({ id }) => request === `PATCH /issues/comments/${id}`);
    const refusal = state.refuse(request);
    if (refusal) return [refusal, { message: 'Resource not accessible by integration' }];
    if (body?.body?.length > 65_536) return [422, { message: 'Body is too long' }];
    if (comment) return [200, Object.assign(comment, body)];
    switch (request) {
      case 'GET /pulls/7':
        if (!accept.includes('diff')) {
          return [
            200,
            {
              head: { sha: state.headSha },
              base: { sha: 'ba5e' },
              changed_files: state.changedFiles ?? state.files.length,
            },
          ];
        }
        return state.diff === null ? [406, { message: 'Sorry, the diff is too large.' }] : [200, state.diff];
      case 'GET /pulls/7/files':
        return [200, page(state.files)];
      case 'GET /git/trees/ba5e':
        return [200, { tree: state.tree }];
      case 'GET /issues/7/comments':
        return [200, page(state.comments)];
      case 'POST /issues/7/comments':
        return [201, { id: state.comments.push({ id: state.comments.length + 1, ...body, user: WORKFLOW_USER }) }];
      case 'POST /code-scanning/sarifs':
        return [202, { id: state.sarifs.push(body) }];
      default:
        return [request === 'GET /user' ? 403 : 404, { message: 'Not Found' }];
    }
  }

  const server = createServer(async (request, response) => {
    const { method = '', headers } = request;
    const url = new URL(request.url ?? '', 'http://127.0.0.1');
    const body = await text(request);
    state.requests.push({ method, path: url.pathname, headers, body });
    const name = `${method} ${url.pathname.replace('/repos/acme/shop', '')}`;
    const [status, content] = answer(name, headers.accept ?? '', url.searchParams, body ? JSON.parse(body) : null);
    response.writeHead(status).end(typeof content === 'string' ? content : JSON.stringify(content));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as any).port}`;
  return Object.assign(state, { url, close: () => server.close() });
}
