// The built library, with models that the test supplies as functions.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeEach, expect, test, vi } from 'vitest';
import { MATERIAL, usualReply } from '../support/council.ts';
import { REPOSITORY, type Sandbox, sandbox } from '../support/sandbox.ts';
import { expectValid } from '../support/schemas.ts';

const amicus = await import(pathToFileURL(join(REPOSITORY, 'dist', 'index.mjs')).href);

const answer = ({ messages }) => usualReply({ model: 'mine', prompt: messages.at(-1).content }).text;

let box: Sandbox;
let council: object;
beforeEach(() => {
  box = sandbox();
  vi.stubEnv('AMICUS_CONFIG_DIR', box.configDir);
  vi.stubEnv('AMICUS_LEG_RETRIES', '1');
  council = { project: box.project, prompt: MATERIAL, models: ['x', 'y'], runId: 'r' };
});

test('a council of custom models gives its verdict, its cost and its reports', async () => {
  const seen: string[] = [];
  async function* streamed(request) {
    seen.push(`${request.role} ${request.thinking}`);
    yield* answer(request).match(/.{1,40}/gs);
  }
  const generate = async (request) => ({ text: answer(request), usage: { inputTokens: 1000, outputTokens: 100 } });
  const customModels = { x: streamed, y: { generate, price: { input: 1e-6, output: 1e-5 } } };
  const options = { ...council, customModels, chair: 'boss', thinking: 'low' };
  customModels.boss = (request) => ({ text: answer(request), cost: 0.5 });

  const estimate = await amicus.estimateCouncil(options);
  expectValid('council-estimate', estimate);
  expect([estimate.unpriced, seen]).toEqual([['custom:x', 'custom:boss'], []]);

  const { verdict, ...run } = await amicus.runCouncil(options);
  expect(run).toMatchObject({ status: 'complete', usage: { cost: { amount: expect.closeTo(0.504, 6) } } });
  expect(seen).toEqual(['seat low', 'judge low']);
  expect(verdict).toEqual(box.readJson('council-r', 'verdict.json'));
  expect(verdict.issues).toHaveLength(1);
  expect(await amicus.renderReport(verdict)).toBe(box.read('council-r', 'report.md'));
  expect(await amicus.renderReport(verdict, 'html')).toBe(box.read('council-r', 'report.html'));
  expect(JSON.parse(await amicus.renderReport(verdict, 'sarif')).version).toBe('2.1.0');
  await expect(amicus.renderReport(verdict, 'pdf')).rejects.toThrow('cannot be "pdf"');
  await expect(amicus.renderReport(null)).rejects.toMatchObject({ code: 'BAD_ARGS' });
});

test('a run stops though a model ignores its signal, and only a program with the same models resumes it', async () => {
  const stop = new AbortController();
  const deaf = (request) => (request.role === 'judge' ? new Promise(() => stop.abort()) : answer(request));
  const aborted = await amicus.runCouncil({ ...council, customModels: { x: deaf, y: deaf }, signal: stop.signal });
  expect(aborted).toMatchObject({ status: 'aborted', verdict: null });
  expect((await box.run(['council', 'resume', 'r'])).stderr).toMatch(/program supplied[\s\S]*customModels/);

  const model = vi.fn(answer);
  const resumed = await amicus.resumeCouncil({ project: box.project, run: 'r', customModels: { x: model, y: model } });
  expect(resumed).toMatchObject({ status: 'complete', verdict: { issues: [{ severity: 'major' }] } });
  expect(model.mock.calls.map(([{ role }]) => role)).toEqual(['judge', 'judge', 'chair']);
});

test('in a fanout, a rate limit is retried, and any other fault fails that leg alone', async () => {
  const limited = vi.fn(() => 'At last').mockRejectedValueOnce(Object.assign(new Error('Slow down'), { status: 429 }));
  const broken = vi.fn(() => JSON.parse('{'));
  const customModels = { limited, broken, empty: () => 42 };
  const options = { project: box.project, prompt: 'Hi', includeContext: false, customModels };
  const wave = await amicus.runFanout({ ...options, models: Object.keys(customModels) });
  expectValid('wave', wave);
  expect(wave.legs).toMatchObject([
    { status: 'complete', summary: 'At last' },
    { status: 'error', error: expect.stringContaining('custom:broken failed') },
    { status: 'error', error: expect.stringContaining('gave no text') },
  ]);
  expect(broken).toHaveBeenCalledOnce();
});

test('a ceiling limits what a priced custom model is asked for', async () => {
  const generate = vi.fn(answer);
  const model = { generate, price: { input: 0, output: 1e-5 } };
  await amicus.runCouncil({ ...council, customModels: { x: model, y: model }, maxCost: 0.2 });
  const granted = generate.mock.calls.map(([{ maxOutputTokens }]) => maxOutputTokens);
  expect(granted.length).toBeGreaterThan(1);
  expect(granted.reduce((sum, tokens) => sum + tokens) * 1e-5).toBeLessThanOrEqual(0.2);
});

test.each([
  [[answer], 'not an object'],
  [{ x: 'gpt' }, 'has no function'],
  [{ 'a/b': answer }, 'cannot be named'],
  [{ x: { generate: answer, price: { input: 1 } } }, 'price of x'],
])('customModels %j is refused', async (customModels, cause) => {
  await expect(amicus.runCouncil({ ...council, customModels })).rejects.toThrow(cause);
});

test("a review's estimate lists its files, and is null when there is nothing to review", async () => {
  box.write('total.js', MATERIAL);
  const options = { project: box.project, models: ['x', 'x'], customModels: { x: answer } };
  expect(await amicus.estimateReview({ ...options, paths: ['total.js'] })).toMatchObject({ files: ['total.js'] });
  expect(await amicus.estimateReview({ ...options, diff: '' })).toBeNull();
});
