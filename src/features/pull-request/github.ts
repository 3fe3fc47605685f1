import { EnvHttpProxyAgent, fetch, type Headers } from 'undici';
import { createActor, fromPromise, toPromise } from 'xstate';
import { AmicusError, messageOf } from '../../domain/errors.ts';
import { fieldsOf, nonBlank, parseJson } from '../../domain/json.ts';
import { oneLine, shorten } from '../../domain/text/plain.ts';
import { MINUTE_MS } from '../../domain/units.ts';
import { githubRequestMachine } from '../../machines/github-request.ts';
import { mayNeedProxy, proxySettings } from '../../store/proxy.ts';

const TIMEOUT_MS = MINUTE_MS;
const PAGE_SIZE = 100;
export const MAX_PAGES = 100;

type Method = 'GET' | 'POST' | 'PATCH';

export interface Connection {
  apiUrl: string;
  /** As in `acme/shop`. */
  repository: string;
  token: string | undefined;
  /** What to tell the user when GitHub denies access. */
  accessHint: string;
  onNotice?(text: string): void;
}

export class GitHubError extends AmicusError {
  /** 0 when no answer came. */
  readonly status: number;
  /** Set for a rate limit: how long GitHub asks us to wait. */
  readonly waitMs: number | undefined;

  constructor(request: string, status: number, detail: string, hint: string, waitMs?: number) {
    super('INTERNAL', `GitHub failed on ${request}: ${status || 'no answer'}, ${shorten(oneLine(detail), 200)}`, hint);
    this.status = status;
    this.waitMs = waitMs;
  }
}

/** Whether GitHub answered with one of these statuses, for a reason other than a rate limit. */
export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof GitHubError && statuses.includes(error.status) && error.waitMs === undefined;
}

/** Undefined when GitHub answers with one of `statuses`. Any other failure is thrown. */
export function unless<Answer>(statuses: number[], request: Promise<Answer>): Promise<Answer | undefined> {
  return request.catch((error: unknown) => {
    if (hasStatus(error, ...statuses)) return undefined;
    throw error;
  });
}

/** The wait that GitHub's rules give for a rate limit. Undefined for any other answer. */
export function rateLimitWaitMs(status: number, headers: Pick<Headers, 'get'>, reason: string): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  const retryAfter = Number(headers.get('retry-after') ?? Number.NaN);
  if (retryAfter >= 0) return retryAfter * 1000;
  if (headers.get('x-ratelimit-remaining') === '0') {
    return Math.max(0, Number(headers.get('x-ratelimit-reset')) * 1000 - Date.now()) + 1000;
  }
  return status === 429 || /rate limit/i.test(reason) ? MINUTE_MS : undefined;
}

/** GitHub's API, for one repository. */
export class GitHub {
  readonly repository: string;
  readonly hasToken: boolean;
  readonly #connection: Connection;
  readonly #dispatcher: EnvHttpProxyAgent | undefined;

  constructor(connection: Connection) {
    this.repository = `/repos/${connection.repository}`;
    this.hasToken = connection.token !== undefined;
    this.#connection = connection;
    this.#dispatcher = mayNeedProxy(new URL(connection.apiUrl)) ? new EnvHttpProxyAgent(proxySettings()) : undefined;
  }

  bytes(path: string, accept: string): Promise<Buffer> {
    return this.#send('GET', this.#connection.apiUrl + path, accept);
  }

  async json<Answer>(method: Method, path: string, body?: object): Promise<Answer> {
    const answer = await this.#send(method, this.#connection.apiUrl + path, 'application/vnd.github+json', body);
    return JSON.parse(`${answer}` || '{}');
  }

  async list<Item>(path: string): Promise<Item[]> {
    const all: Item[] = [];
    for (let page = 1; page <= MAX_PAGES; page++) {
      const items = await this.json<Item[]>('GET', `${path}?per_page=${PAGE_SIZE}&page=${page}`);
      all.push(...items);
      if (items.length < PAGE_SIZE) break;
    }
    return all;
  }

  async graphql<Data>(query: string, variables: object = {}): Promise<Data> {
    // Enterprise Server has REST under /api/v3, and GraphQL at /api/graphql.
    const url = `${this.#connection.apiUrl.replace(/\/v3$/, '')}/graphql`;
    const answer = await this.#send('POST', url, 'application/json', { query, variables });
    const { data, errors: [error] = [] } = JSON.parse(`${answer}`);
    if (!error) return data;
    const status = error.type === 'RATE_LIMITED' ? 429 : error.type === 'FORBIDDEN' ? 403 : 422;
    throw new GitHubError('POST /graphql', status, String(error.message), this.#connection.accessHint);
  }

  async #send(method: Method, url: string, accept: string, body?: object): Promise<Buffer> {
    const chart = githubRequestMachine.provide({
      actors: { send: fromPromise((): Promise<Uint8Array> => this.#attempt(method, url, accept, body)) },
      actions: {
        announceWait: (_, waitMs) =>
          this.#connection.onNotice?.(`GitHub's rate limit is reached. Waiting ${Math.ceil(waitMs / 1000)} s.`),
      },
    });
    const { answer, failure } = await toPromise(
      createActor(chart, { input: { isRepeatable: method !== 'POST' } }).start(),
    );
    if (!answer) throw failure;
    return answer as Buffer;
  }

  async #attempt(method: Method, url: string, accept: string, body?: object): Promise<Buffer> {
    const { apiUrl, token, accessHint } = this.#connection;
    const request = `${method} ${url.replace(apiUrl, '')}`;
    const headers = {
      accept,
      'user-agent': 'amicus',
      'x-github-api-version': '2022-11-28',
      ...(body && { 'content-type': 'application/json' }),
      ...(token && { authorization: `Bearer ${token}` }),
    };
    const init = { method, headers, body: JSON.stringify(body), dispatcher: this.#dispatcher };
    try {
      // fetch drops the token on a redirect to another host.
      const response = await fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) });
      const bytes = Buffer.from(await response.arrayBuffer());
      if (response.ok) return bytes;
      const reason = nonBlank(fieldsOf(parseJson(`${bytes}`)).message) ?? `${bytes}`;
      const waitMs = rateLimitWaitMs(response.status, response.headers, reason);
      const isDenied = waitMs === undefined && [401, 403, 404].includes(response.status);
      throw new GitHubError(request, response.status, reason, isDenied ? accessHint : 'Try again later.', waitMs);
    } catch (error) {
      if (error instanceof GitHubError) throw error;
      throw new GitHubError(request, 0, messageOf((error as Error).cause ?? error), 'Try again later.');
    }
  }
}
