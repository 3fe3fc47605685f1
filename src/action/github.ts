import { setTimeout as sleep } from 'node:timers/promises';
import { EnvHttpProxyAgent, fetch } from 'undici';
import { AmicusError, messageOf } from '../domain/errors.ts';
import { fieldsOf, nonBlank, parseJson } from '../domain/json.ts';
import { oneLine, shorten } from '../domain/text/plain.ts';

const TIMEOUT_MS = 60_000;
const RETRY_DELAYS_MS = [500, 2000];
const PAGE_SIZE = 100;
const MAX_PAGES = 30;

type Method = 'GET' | 'POST' | 'PATCH';

export class GitHubError extends AmicusError {
  /** 0 when no answer came. */
  readonly status: number;

  constructor(request: string, status: number, detail: string) {
    const hint = [401, 403, 404].includes(status)
      ? "Check the job's permissions: it needs contents: read and pull-requests: write."
      : 'Run the job again.';
    super('INTERNAL', `GitHub failed on ${request}: ${status || 'no answer'}, ${shorten(oneLine(detail), 200)}`, hint);
    this.status = status;
  }
}

function reasonIn(body: string): string {
  return nonBlank(fieldsOf(parseJson(body)).message) ?? body;
}

/** GitHub's REST API, for the repository that the workflow runs in. */
export class GitHub {
  readonly repository = `/repos/${process.env.GITHUB_REPOSITORY}`;
  private readonly apiUrl = process.env.GITHUB_API_URL || 'https://api.github.com';
  private readonly dispatcher = new EnvHttpProxyAgent();
  private readonly token: string | undefined;

  constructor(token: string | undefined) {
    this.token = token;
  }

  /** A POST is sent once, since one whose answer was lost may have made its comment. */
  async bytes(method: Method, path: string, accept: string, body?: object): Promise<Buffer> {
    for (const delayMs of method === 'POST' ? [] : RETRY_DELAYS_MS) {
      try {
        return await this.attempt(method, path, accept, body);
      } catch (error) {
        if (error instanceof GitHubError && error.status > 0 && error.status < 500) throw error;
        await sleep(delayMs);
      }
    }
    return this.attempt(method, path, accept, body);
  }

  async json<Answer>(method: Method, path: string, body?: object): Promise<Answer> {
    return JSON.parse(`${await this.bytes(method, path, 'application/vnd.github+json', body)}`);
  }

  async *list<Item>(path: string): AsyncGenerator<Item> {
    for (let page = 1; page <= MAX_PAGES; page++) {
      const items = await this.json<Item[]>('GET', `${path}?per_page=${PAGE_SIZE}&page=${page}`);
      yield* items;
      if (items.length < PAGE_SIZE) return;
    }
  }

  private async attempt(method: Method, path: string, accept: string, body?: object): Promise<Buffer> {
    const headers = {
      accept,
      'user-agent': 'amicus',
      'x-github-api-version': '2022-11-28',
      ...(body && { 'content-type': 'application/json' }),
      ...(this.token && { authorization: `Bearer ${this.token}` }),
    };
    const init = { method, headers, body: JSON.stringify(body), dispatcher: this.dispatcher };
    try {
      const response = await fetch(this.apiUrl + path, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) });
      const bytes = Buffer.from(await response.arrayBuffer());
      if (response.ok) return bytes;
      throw new GitHubError(`${method} ${path}`, response.status, reasonIn(`${bytes}`));
    } catch (error) {
      if (error instanceof GitHubError) throw error;
      throw new GitHubError(`${method} ${path}`, 0, messageOf((error as Error).cause ?? error));
    }
  }
}
