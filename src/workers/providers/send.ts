import { StringDecoder } from 'node:string_decoder';
import { systemCodeOf } from '../../domain/errors.ts';
import { parseJson } from '../../domain/json.ts';
import { withQuery } from '../../domain/models/providers.ts';
import type { Call } from './call.ts';
import { CallError, wordsOf } from './failures/call-error.ts';
import { ProviderError } from './failures/provider-error.ts';
import { type HttpResponse, post } from './http.ts';

/** A stream of events, or the one JSON document that a server sent in place of it. */
export type Received = { stream: AsyncIterable<string> } | { document: object };

const MAX_ERROR_CHARS = 100_000;
const NOT_CONNECTED =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|EADDRNOTAVAIL|EMFILE|UND_ERR_CONNECT_TIMEOUT)$/;
const UNTRUSTED = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY/;

function connectionError(error: unknown, { reply }: Call, { host }: URL): CallError {
  const code = systemCodeOf(error) ?? '';
  const message = `could not be reached at ${host}: ${wordsOf(error)}`;
  if (code === 'ERR_INVALID_CHAR') {
    reply.billable = false;
    return new CallError({
      class: 'auth',
      message: 'was not called: its key or a header holds a character that HTTP does not allow.',
    });
  }
  if (code === 'ERR_INVALID_URL' || /Proxy Authentication Required|Invalid URL protocol/.test(message)) {
    reply.billable = false;
    const remedy = 'Set HTTPS_PROXY and HTTP_PROXY as in http://user:password@host:port.';
    return new CallError({
      class: 'other',
      message: `was not called, for the proxy failed: ${wordsOf(error)}`,
      remedy,
    });
  }
  if (UNTRUSTED.test(code)) {
    reply.billable = false;
    const remedy = 'If you trust that certificate, name its authority in NODE_EXTRA_CA_CERTS.';
    return new CallError({ class: 'other', message, remedy });
  }
  if (NOT_CONNECTED.test(code) || message.includes('Proxy response')) reply.billable = false;
  return new CallError({ class: 'connection', message });
}

async function* textOf({ body }: HttpResponse, { reply }: Call): AsyncGenerator<string> {
  // Not setEncoding, which the body of a reply through a proxy accepts and ignores.
  const decoder = new StringDecoder();
  try {
    for await (const bytes of body) {
      const text = decoder.write(bytes);
      reply.countReceived(text.length);
      yield text;
    }
  } catch (error) {
    if (error instanceof CallError) throw error;
    throw new CallError({ class: 'connection', message: `dropped the connection: ${wordsOf(error)}` });
  }
}

async function rejection(response: HttpResponse, call: Call): Promise<Error> {
  const { status, headers } = response;
  let text = '';
  try {
    for await (const piece of textOf(response, call)) {
      text += piece;
      if (text.length > MAX_ERROR_CHARS) break;
    }
  } catch {
    // The status says enough when its body breaks off.
  }
  if (status >= 400) {
    const pageTitle = /<title>([^<]{1,200})</i.exec(text)?.[1];
    return new ProviderError(parseJson(text) ?? pageTitle ?? text, status, headers);
  }
  const message = `answered ${status}, a redirect to ${headers.location?.split('?')[0]}, which is not followed.`;
  return new CallError({ class: 'other', status, message, remedy: 'Set the base URL to the final address.' });
}

async function readDocument(stream: AsyncIterable<string>, { host }: URL): Promise<object> {
  let text = '';
  for await (const piece of stream) text += piece;
  if (!text.trim()) throw new CallError({ class: 'connection', message: 'closed the connection with an empty reply.' });
  const document = parseJson(text);
  if (typeof document !== 'object' || document === null) {
    const message = `sent something other than a model's reply from ${host}: ${text.trim()}`;
    throw new CallError({ class: 'other', message, remedy: 'Check the base URL, and any proxy or sign-in page.' });
  }
  if ('error' in document && document.error) throw new ProviderError(document);
  return document;
}

export function endpoint(baseURL: string, path: string): string {
  return `${baseURL.replace(/\/$/, '')}${path}`;
}

/** Posts a request and throws unless a reply begins. It keeps `reply.billable` true to what happened. */
export async function send(
  call: Call,
  address: string,
  headers: Record<string, string>,
  body: string,
): Promise<Received> {
  const { reply, signal, credentials } = call;
  const url = withQuery(address, credentials.query);
  signal.throwIfAborted();
  reply.billable = true;
  const allHeaders = { 'content-type': 'application/json', ...headers, 'user-agent': 'amicus', ...credentials.headers };
  const response = await post({ url, headers: allHeaders, body, signal }).catch((error: unknown) => {
    throw connectionError(error, call, url);
  });
  if (response.status >= 300) {
    // A provider can continue one reply over several requests, and bills for those that it served.
    reply.billable = reply.hasOutput;
    throw await rejection(response, call);
  }
  const stream = textOf(response, call);
  const isWhole = /^(application\/json|text\/html)/.test(response.headers['content-type'] ?? '');
  return isWhole ? { document: await readDocument(stream, url) } : { stream };
}
