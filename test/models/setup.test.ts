import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { repository } from '../review/repository.ts';
import { MATERIAL, usualReply } from '../support/replies.ts';
import { expectValid } from '../support/schemas.ts';
import { keyOf, modelsBox } from './support.ts';

test('one OpenRouter key, setup --yes and review reach a report, and the key is in no output or file', async () => {
  const box = await modelsBox({ keys: ['openrouter'], script: usualReply });
  const setup = await box.run(['setup', '--yes', '--json']);
  expectValid('setup', setup.json());
  expect(setup.json()).toMatchObject({ models: ['gpt', 'gemini', 'claude'], chair: 'deepseek', kept: false });
  expect(setup.json().estimatedCost).toBeGreaterThan(0);
  expect(box.calls).toEqual([]);

  const env = { PATH: process.env.PATH };
  repository({ ...box, env: { ...box.env, ...env } }, { 'README.md': 'A shop.\n' }).write('total.js', MATERIAL);
  const review = await box.run(['review', '--run-id', 'r'], { env });
  expect(review.code, review.stderr).toBe(0);
  expect(review.stdout).toContain('total.js:2');
  expect(box.read('.amicus/runs/council-r', 'report.html')).toContain('The sum starts undefined');
  expect(box.calls.at(-1)?.model).toBe('deepseek/deepseek-v4-pro');
  expect(JSON.stringify([setup, review])).not.toContain(keyOf('openrouter'));
  expect(box.filesHolding(keyOf('openrouter'))).toEqual([]);
});

test('a running local server is found and seated, and a second setup keeps the bench', async () => {
  const box = await modelsBox();
  box.lists.ollama = ['qwen3:8b', 'nomic-embed-text', 'llama3.2:3b'];
  expect((await box.json('setup', '--yes')).models.toSorted()).toEqual(['ollama/llama3.2:3b', 'ollama/qwen3:8b']);
  const saved = box.config();
  expect(saved.providers.ollama).toMatchObject({ flavor: 'ollama', baseURL: box.urlOf('ollama') });
  box.lists.ollama.unshift('gemma3:4b');
  expect(await box.json('setup', '--yes')).toMatchObject({ kept: true });
  expect(box.config()).toEqual(saved);
});

test('with nothing to be found, setup --yes says what to do and writes no config', async () => {
  const box = await modelsBox();
  const { code, stderr } = await box.run(['setup', '--yes']);
  expect([code, existsSync(box.configPath)]).toEqual([1, false]);
  expect(stderr).toContain('amicus key openrouter');
});

test.each([[[]], [['setup']], [['setup', '--api-keys']], [['review', 'total.js']]])(
  'with no terminal and its input left open, amicus %j asks nothing',
  async (args) => {
    const box = await modelsBox({ keys: ['openrouter'] });
    box.write('total.js', MATERIAL);
    const { stdout, stderr } = await box.run(args, { input: null });
    expect(stdout + stderr).toMatch(/amicus (setup|key)/);
    expect(box.calls).toEqual([]);
  },
);
