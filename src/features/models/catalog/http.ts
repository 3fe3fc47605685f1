// The first use of fetch costs tens of milliseconds, and a launch waits for these requests.

import type { IncomingMessage } from 'node:http';
import { messageOf, systemCodeOf } from '../../../domain/errors.ts';
import { parseJson } from '../../../domain/json.ts';
import { withQuery } from '../../../domain/models/providers.ts';
import { MEGABYTE } from '../../../domain/units.ts';
import { mayNeedProxy, proxySettings } from '../../../store/proxy.ts';

const MAX_BODY_BYTES = 50 * MEGABYTE;

const CAUSES: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was dropped',
  ENOTFOUND: 'the host name is not known',
  EAI_AGAIN: 'the host name could not be looked up',
  ERR_INVALID_CHAR: 'the key or a header has a character that HTTP does not allow',
};

export interface GetOptions {
  headers?: Record<string, string>;
  query?: Record<string, string>;
  timeoutMs: number;
  /** The longest that the request may keep the process alive. It may go on after that, while other work does. */
  holdMs?: number | undefined;
}

/** `body` is undefined when it is not JSON. With no answer at all, `status` is null and `problem` says why. */
export type JsonAnswer = { status: number; body: unknown } | { status: null; problem: string };

interface Response {
  statusCode?: number | undefined;
  body: AsyncIterable<Buffer>;
}

type Get = (url: URL, options: GetOptions, signal: AbortSignal, onDetached: () => void) => Promise<Response>;

const getDirectly: Get = async (url, { headers, holdMs }, signal, onDetached) => {
  const { get } = url.protocol === 'https:' ? await import('node:https') : await import('node:http');
  const body = await new Promise<IncomingMessage>((resolve, reject) => {
    const request = get(url, { headers, signal, agent: false }, resolve).on('error', reject);
    // Until it has connected, even an unreferenced socket holds the process.
    if (holdMs !== undefined) request.on('socket', (socket) => socket.unref().once('connect', onDetached));
  });
  return { statusCode: body.statusCode, body };
};

const getThroughProxy: Get = async (url, { headers }, signal) => {
  const { EnvHttpProxyAgent, request } = (await import('undici')).default;
  return request(url, { headers, signal, dispatcher: new EnvHttpProxyAgent(proxySettings()), reset: true });
};

async function readJson(body: AsyncIterable<Buffer>): Promise<unknown> {
  const pieces: Buffer[] = [];
  let bytes = 0;
  for await (const piece of body) {
    bytes += piece.length;
    if (bytes > MAX_BODY_BYTES) throw new Error('the answer is over 50 MB');
    pieces.push(piece);
  }
  return parseJson(Buffer.concat(pieces).toString());
}

/** Never rejects, and follows no redirect, which could take a key to another host. */
export async function getJson(address: string, options: GetOptions): Promise<JsonAnswer> {
  const stop = new AbortController();
  const giveUpAfter = (ms: number): NodeJS.Timeout =>
    setTimeout(() => stop.abort(`no answer came in ${ms / 1000} s`), ms).unref();
  const limit = giveUpAfter(options.timeoutMs);
  const hold = options.holdMs === undefined ? undefined : giveUpAfter(options.holdMs);
  try {
    const url = withQuery(address, options.query);
    const get = mayNeedProxy(url) ? getThroughProxy : getDirectly;
    const { statusCode = 0, body } = await get(url, options, stop.signal, () => clearTimeout(hold));
    return { status: statusCode, body: await readJson(body) };
  } catch (error) {
    if (stop.signal.aborted) return { status: null, problem: stop.signal.reason };
    return { status: null, problem: CAUSES[systemCodeOf(error) ?? ''] ?? messageOf(error) };
  } finally {
    clearTimeout(limit);
    clearTimeout(hold);
  }
}
