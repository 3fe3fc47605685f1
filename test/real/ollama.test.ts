import { once } from 'node:events';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { closedPort } from '../support/ports.ts';
import { MATERIAL, usualReply } from '../support/replies.ts';
import { REPOSITORY, sandbox } from '../support/sandbox.ts';
import { expectValid } from '../support/schemas.ts';
import { startOllama } from './support/ollama.ts';
import { CACHE } from './support/programs.ts';

const SOURCE = 'src/workers/providers/failures/call-error.ts';
const KEPT_RUN = join(CACHE, 'last-real-council');

let ollama: Awaited<ReturnType<typeof startOllama>>;
beforeAll(async () => {
  ollama = await startOllama(['smol-a', 'smol-b', 'smol-c']);
  return ollama.stop;
});

/** A user who has Ollama and nothing else: no key, no agent on PATH, and no other server. */
async function newUser() {
  const config = { outputBudget: 600 };
  const nowhere = `http://127.0.0.1:${await closedPort()}/v1`;
  const others = {
    OLLAMA_BASE_URL: undefined,
    LMSTUDIO_BASE_URL: nowhere,
    VLLM_BASE_URL: nowhere,
    LLAMACPP_BASE_URL: nowhere,
  };
  const box = sandbox({ config, env: { OLLAMA_HOST: ollama.host, PATH: '', ...others } });
  expect(await box.run(['setup', '--yes'])).toMatchObject({ code: 0 });
  return box;
}

/** Has the model list numbers, for `holdMs` from its first token. The prompt is short, so that token comes soon after its turn. */
async function count(host: string, holdMs: number, onToken: () => void) {
  const options = { temperature: 0, num_predict: -1 };
  // The schema keeps the model from stopping by itself.
  const format = { type: 'array', items: { enum: [1, 2, 3] }, minItems: 1500 };
  const body = JSON.stringify({ model: 'smol-a', prompt: 'Count: ', raw: true, format, options });
  const reply = await fetch(`http://${host}/api/generate`, { method: 'POST', body });
  let untilMs: number | undefined;
  let last = '';
  for await (const text of reply.body.pipeThrough(new TextDecoderStream())) {
    last = text;
    onToken();
    untilMs ??= Date.now() + holdMs;
    if (Date.now() >= untilMs) return;
  }
  throw new Error(`Ollama stopped early: ${last}`);
}

describe('a real Ollama with a small model', () => {
  it('goes from setup --yes through a three-seat review to a verdict and a report', async () => {
    const box = await newUser();
    box.write(SOURCE, readFileSync(join(REPOSITORY, SOURCE)));
    const result = await box.run(['review', SOURCE, '--out-dir', 'run', '--json']);
    rmSync(KEPT_RUN, { recursive: true, force: true });
    cpSync(box.project, KEPT_RUN, { recursive: true });

    // A model this small may lose its seat or its vote, which is exit code 2.
    expect([0, 2], result.stderr).toContain(result.code);
    expect(result.json().bench).toHaveLength(3);
    const verdict = box.readJson('run/verdict.json');
    expectValid('council-run', result.json());
    expectValid('council-verdict', verdict);
    expect(verdict.seatsReviewed).toMatchObject({ reviewed: 3, of: 3 });
    for (const { usage } of verdict.runStats) expect(usage.tokens.output).toBeGreaterThan(0);
    expect(box.read('run/report.html')).toContain(verdict.runId);
  });

  it('loses no seat to a silence limit that is shorter than the queue', async () => {
    const silenceMs = 15_000;
    await count(ollama.host, 0, () => {});
    // Each review holds Ollama's one slot for a set time, so the third waits longer than the limit on any machine.
    const relay = createServer(async (request, response) => {
      if (request.url !== '/v1/chat/completions') return response.writeHead(404).end();
      const { model, messages }: any = await json(request);
      const send = (delta: object, finish_reason?: string) =>
        response.write(`data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`);
      const holdMs = request.headers['x-amicus-role'] === 'seat' ? 0.6 * silenceMs : 0;
      response.setHeader('content-type', 'text/event-stream');
      await count(ollama.host, holdMs, () => send({ reasoning: '.' }));
      send({ content: usualReply({ prompt: messages[0].content, model }).text }, 'stop');
      response.end('data: [DONE]\n\n');
    }).listen(0, '127.0.0.1');
    await once(relay, 'listening');
    onTestFinished(() => void relay.close());
    const baseURL = `http://127.0.0.1:${(relay.address() as AddressInfo).port}/v1`;
    const box = sandbox({ config: { providers: { lab: { baseURL } } } });
    const briefing = box.write('brief.md', MATERIAL);
    const models = ['--models', 'lab/a,lab/b,lab/c', '--chair', 'lab/boss'];
    const env = { AMICUS_NO_OUTPUT_BACKSTOP_MS: String(silenceMs) };
    await box.run(['council', 'run', '--prompt-file', briefing, ...models, '--out-dir', 'run'], { env });

    const events = box.readLines('run/events.jsonl');
    const waitsMs = events.flatMap((event) => {
      if (event.event !== 'leg-listening') return [];
      const sent = events.findLast(
        ({ actor, event: name, seq }) => actor === event.actor && name === 'leg-calling' && seq < event.seq,
      );
      return Date.parse(event.ts) - Date.parse(sent.ts);
    });
    console.log(`Silence limit ${silenceMs} ms; longest wait in the queue ${Math.max(...waitsMs)} ms`);
    expect(Math.max(...waitsMs), 'the queue was longer than the limit').toBeGreaterThan(silenceMs);
    expect(events.filter(({ event }) => event === 'leg-cutting' || event === 'retry-started')).toEqual([]);
    expect(box.readJson('run/verdict.json').seatsReviewed).toMatchObject({ reviewed: 3, of: 3 });
  });

  it("refuses a prompt that is longer than the model's window", async () => {
    const box = await newUser();
    const prompt = box.write('long.md', 'const total = price * count;\n'.repeat(2000));
    const result = await box.run(['fanout', '--models', 'ollama/smol-a', '--prompt-file', prompt, '--json']);
    expect(result.json().legs).toMatchObject([{ status: 'error', error: expect.stringContaining('context') }]);
  });
});
