import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { call, callAt } from './support.ts';

async function listen(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

describe('Ollama', () => {
  const messages = [{ role: 'user' as const, text: 'const total = price * count;\n'.repeat(1200) }];

  it('is asked through its own API for a window that holds a long prompt', async () => {
    const sent: any[] = [];
    const { origin } = await listen(async (request, response) => {
      sent.push(request.url, await json(request));
      const lines = [
        { message: { thinking: 'Hmm' } },
        { message: { content: 'Fine' } },
        { done: true, prompt_eval_count: 9700, eval_count: 2 },
      ];
      response.setHeader('content-type', 'application/x-ndjson');
      response.end(lines.map((line) => JSON.stringify(line)).join('\n'));
    });
    const result = await callAt('ollama', `${origin}/v1`, { messages, responseSchema: { type: 'object' } });
    expect(result).toMatchObject({ text: 'Fine', failure: null, tokens: { input: 9700, output: 2 } });
    const options = { num_ctx: 32_768, num_predict: 8000 };
    expect(sent).toMatchObject(['/api/chat', { truncate: false, format: { type: 'object' }, options }]);
  });

  it('fails when its own stream breaks off', async () => {
    const { origin } = await listen((_request, response) => {
      response.write('{"message":{"content":"Half"}}\n', () => setTimeout(() => response.destroy(), 20));
    });
    expect(await callAt('ollama', `${origin}/v1`, { messages })).toMatchObject({
      text: 'Half',
      failure: { class: 'connection' },
    });
  });

  it.each([2048, 3000, 4095, 4096])('fails a reply to a prompt that was cut to %i tokens', async (input) => {
    const { failure } = await call('ollama', { text: 'No findings', usage: { input, output: 3 } }, { messages });
    expect(failure).toMatchObject({ class: 'context', message: expect.stringContaining(`read ${input} of about`) });
  });

  it('passes a long prompt that was read whole', async () => {
    expect(await call('ollama', { text: 'Fine' }, { messages })).toMatchObject({ text: 'Fine', failure: null });
  });
});
