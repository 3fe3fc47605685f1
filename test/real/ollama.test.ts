import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { closedPort } from '../support/ports.ts';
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
async function newUser(config = { outputBudget: 600 }) {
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
    // A model is truly silent while it reads its prompt, so the limit is a little over the time that takes here.
    const timer = await newUser({ outputBudget: 1 });
    const likeTheLongest = 'The quick brown fox jumps over the lazy dog. '.repeat(48);
    const alone = await timer.run(['fanout', '--models', 'ollama/smol-a', '--prompt', likeTheLongest, '--json']);
    const silenceMs = Math.ceil(alone.json().legs[0].durationMs * 1.3);
    const box = await newUser({ outputBudget: 120 });
    const briefing = box.write(
      'brief.md',
      'Review this: const average = (xs) => xs.reduce((a, b) => a + b) / xs.length;',
    );
    // Ollama would answer three copies of one prompt from its cache, and the queue would be short.
    const models = ['--models', 'ollama/smol-a,ollama/smol-a,ollama/smol-a', '--lenses', 'safety,speed,style'];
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
