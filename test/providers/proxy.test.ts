// The proxy's address is read once in a thread, so all these tests share one.
import { once } from 'node:events';
import { createServer, request as httpRequest } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { call, callAt, provide, TARGETS } from './support.ts';

const seen: unknown[] = [];

/** Passes a call for `provider.invalid` to the same port on loopback, and its reply back a byte at a time. */
const proxy = createServer((request, response) => {
  const url = new URL(request.url);
  seen.push(url.host);
  if (url.hostname !== 'provider.invalid') return void response.writeHead(407).end();
  url.hostname = '127.0.0.1';
  const onward = httpRequest(url, { method: 'POST' }, async (reply) => {
    response.writeHead(200, { 'content-type': reply.headers['content-type'] });
    for (const byte of await buffer(reply)) response.write(Buffer.of(byte));
    response.end();
  });
  request.pipe(onward);
}).on('connect', (request, socket) => {
  seen.push([request.url, request.headers.authorization]);
  socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
});

beforeAll(async () => {
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const address = `127.0.0.1:${proxy.address().port}`;
  for (const name of ['http_proxy', 'https_proxy', 'no_proxy', 'NO_PROXY']) vi.stubEnv(name, undefined);
  vi.stubEnv('HTTP_PROXY', address);
  vi.stubEnv('HTTPS_PROXY', `http://${address}`);
});
afterAll(() => {
  vi.unstubAllEnvs();
  proxy.close().closeAllConnections();
});

it('a proxy carries HTTPS in a tunnel, and never a call to this machine', async () => {
  seen.length = 0;
  expect((await call('local', { text: 'Direct' })).text).toBe('Direct');
  const refused = await callAt('anthropic', 'https://provider.invalid/v1');
  expect(refused).toMatchObject({ failure: { message: expect.stringMatching(/Proxy.*403/) }, billable: false });
  expect(seen).toEqual([['provider.invalid:443', undefined]]);
});

it.each(Object.keys(TARGETS))('a proxy carries the stream of %s, in pieces that split characters', async (target) => {
  const text = 'Un café, 一杯 ☕';
  const { baseURL } = await provide({ text, chunks: 3 });
  expect(await callAt(target, baseURL.replace('127.0.0.1', 'provider.invalid'))).toMatchObject({ text, failure: null });
});

it('a proxy that wants a password is named, and the call costs nothing', async () => {
  const refused = await callAt('deepseek', 'http://guarded.invalid/v1');
  expect(refused).toMatchObject({ billable: false, failure: { remedy: expect.stringContaining('HTTP_PROXY') } });
});
