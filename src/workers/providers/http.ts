import { request as httpRequest, type IncomingHttpHeaders } from 'node:http';
import type { Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import { mayNeedProxy, proxySettings } from '../../store/proxy.ts';

export interface HttpRequest {
  url: URL;
  headers: Record<string, string>;
  body: string;
  signal: AbortSignal;
}

export interface HttpResponse {
  status: number;
  headers: IncomingHttpHeaders;
  body: Readable;
}

let proxyAgent: Dispatcher | undefined;

async function postThroughProxy({ url, headers, body, signal }: HttpRequest): Promise<HttpResponse> {
  const { EnvHttpProxyAgent, request } = (await import('undici')).default;
  proxyAgent ??= new EnvHttpProxyAgent({ headersTimeout: 0, bodyTimeout: 0, ...proxySettings() });
  const response = await request(url, { method: 'POST', headers, body, signal, dispatcher: proxyAgent });
  return { status: response.statusCode, headers: response.headers, body: response.body };
}

async function postDirectly({ url, headers, body, signal }: HttpRequest): Promise<HttpResponse> {
  const request = url.protocol === 'https:' ? (await import('node:https')).request : httpRequest;
  return new Promise((resolve, reject) => {
    request(url, { method: 'POST', headers, signal }, (response) => {
      resolve({ status: response.statusCode ?? 0, headers: response.headers, body: response });
    })
      .on('error', reject)
      .end(body);
  });
}

/**
 * Waits for as long as it takes, where `fetch` gives up after five silent minutes, and follows no redirect, which
 * could carry a key and the prompt to another host. Loading undici costs more than the rest of a call, so only a
 * proxy brings it in.
 */
export function post(request: HttpRequest): Promise<HttpResponse> {
  return mayNeedProxy(request.url) ? postThroughProxy(request) : postDirectly(request);
}
