import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { MATERIAL, scriptedCouncil, usualReply } from '../support/council.ts';
import { startOllama } from './support/ollama.ts';

/**
 * Passes each call to Ollama for one token, and puts a scripted answer in its place. So small a model would often
 * need a repair, and with one slot that call would take the place of the cached review.
 */
async function relayTo(host: string) {
  const server = createServer(async (request, response) => {
    if (request.url !== '/api/chat') return response.writeHead(404).end();
    const sent: any = await json(request);
    const body = JSON.stringify({ ...sent, stream: false, options: { ...sent.options, num_predict: 1 } });
    const reply: any = await (await fetch(`http://${host}/api/chat`, { method: 'POST', body })).json();
    const message = { content: usualReply({ prompt: sent.messages[0].content, model: sent.model }).text };
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ ...reply, message, done_reason: 'stop' }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
}

it('a real Ollama reuses the prefix of a review when the seat judges', async () => {
  const ollama = await startOllama(['smol-a'], { OLLAMA_DEBUG: '1' });
  onTestFinished(ollama.stop);
  const box = await scriptedCouncil();
  const providers = {
    lab: { baseURL: box.provider.baseURL },
    ollama: { flavor: 'ollama', baseURL: await relayTo(ollama.host) },
  };
  box.write(`${box.configDir}/config.json`, JSON.stringify({ providers, outputBudget: 200 }));
  box.write('brief.md', MATERIAL.padEnd(4200, '// The total of an empty basket should be nothing.\n'));
  const result = await box.council('--models', 'ollama/smol-a,lab/b', '--chair', 'lab/boss');
  expect(result.code, result.stdout + result.stderr).toBe(0);

  // Ollama's replies count the whole prompt. Only its log tells how many tokens came from the cache.
  const [review, judgement] = [...ollama.log().matchAll(/loading cache slot.* prompt=(\d+) used=(\d+)/g)].map(
    ([, prompt, used]) => ({ prompt: Number(prompt), used: Number(used) }),
  );
  console.log(
    `Review: ${review.used} of ${review.prompt} tokens cached; judgement: ${judgement.used} of ${judgement.prompt}`,
  );
  expect(review.used).toBe(0);
  expect(judgement.used).toBeGreaterThan(judgement.prompt / 2);
});
