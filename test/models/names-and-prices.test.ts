import { expect, test } from 'vitest';
import { freeBench } from '../../src/features/models/builtin-benches.ts';
import { readListing } from '../../src/features/models/catalog/listing.ts';
import { tableEntry } from '../../src/features/models/catalog/price-table.ts';
import { BUILTIN_ALIASES, cheaperFamilies, newestMember } from '../../src/features/models/families.ts';
import { catalogPrice, isFreeByDefault, priceSource } from '../../src/features/models/prices.ts';
import { borrowedPrice, localPrice } from '../../src/features/models/routing/price.ts';
import { modelsBox, priced } from './support.ts';

const GEMINI = [
  'gemini-3.1-pro-preview',
  'gemini-3.8-flash',
  'gemini-4-argon',
  'gemini-4-carbon',
  'gemini-4-hydrogen',
  'gemini-4-neon-fast',
];

test.each([
  ['gemini', GEMINI, 'gemini-4-hydrogen'],
  ['gemini-pro', GEMINI, 'gemini-4-argon'],
  ['deepseek', ['deepseek-v4-pro', 'deepseek-v4-pro-0813', 'deepseek-v4.1-flash'], 'deepseek-v4-pro-0813'],
  ['deepseek', ['deepseek-v4-pro', 'deepseek-pro'], 'deepseek-pro'],
  ['qwen', ['qwen3.7-max', 'qwen3.8-max-0902', 'qwen3.8-max-prime'], 'qwen3.8-max-0902'],
  ['gpt', ['gpt-5.6-terra', 'gpt-6.1-terra-2026-11-02', 'gpt-6.3-astra'], 'gpt-6.1-terra-2026-11-02'],
  ['gpt-pro', ['gpt-5.6-sol-pro', 'gpt-6-astra-pro', 'gpt-6-luna-pro'], 'gpt-6-astra-pro'],
] as const)('the alias %s finds its newest member in %j', (alias, names, newest) => {
  expect(newestMember(BUILTIN_ALIASES[alias], names)).toBe(newest);
});

test.each([
  ['google', 'gemini-4-argon', ['gemini-4-hydrogen', 'gemini-3.5-flash-lite']],
  ['deepseek', 'deepseek-v4-pro-0813', ['deepseek-flash']],
  ['openai', 'gpt-6-astra', ['gpt-6.1-terra', 'gpt-6-luna']],
])("%s's %s falls back to %j", (vendor, name, cheaper) => {
  expect(cheaperFamilies(vendor, name).families.map((family) => newestMember(family, cheaper))).toEqual(cheaper);
});

test('a name that fits no family is pointed out, and falls back by price', async () => {
  const box = await modelsBox({
    keys: ['openrouter'],
    script: ({ model }) => (model.includes('xenon') ? { status: 429 } : { text: 'Fine.' }),
    env: { AMICUS_LEG_RETRIES: '0' },
  });
  box.lists.openrouter?.push({ id: 'google/gemini-5-xenon', pricing: { prompt: '0.000001', completion: '0.000005' } });
  const wave = await box.json(
    'fanout',
    '--prompt',
    'Hi',
    '--no-context',
    '--fallback',
    '--models',
    'gemini,google/gemini-5-xenon',
  );
  expect(wave.notices).toContainEqual(expect.stringContaining('--add-alias gemini=openrouter/google/gemini-5-xenon'));
  expect(wave.legs[1]).toMatchObject({ status: 'complete', model: 'openrouter/google/gemini-3.6-flash' });
});

test('a price is borrowed from the family, else the vendor, else the provider', () => {
  const at = (output: number) => ({ input: 1, output });
  const known = Object.entries({
    'acme/big-1': at(5),
    'acme/2-big-latest': at(7),
    'acme/huge-1': at(9),
    'acme/huge-image': at(50),
    'other/vast': at(20),
    'gratis/small-1': { input: 0, output: 0 },
  });
  const lenders = ['acme/big-3.1', 'acme/new', 'gratis/small-2'].map(
    (name) => borrowedPrice(name, known)?.borrowedFrom,
  );
  expect(lenders).toEqual(['acme/2-big-latest', 'acme/huge-1', 'other/vast']);
});

test('a model that is listed before it has a price is counted, held by the ceiling, and can be given its price', async () => {
  const script = () => ({ text: 'Fine.', usage: { input: 1000, output: 1000 } });
  const box = await modelsBox({ keys: ['anthropic'], script, config: {} });
  box.lists.anthropic?.push('claude-opus-9-6');
  const fanout = (...flags: string[]) =>
    box.json('fanout', '--prompt', 'Hi', '--no-context', '--models', 'opus', ...flags);
  const wave = await fanout('--max-cost', '1');
  expect(wave.notices).toContainEqual(expect.stringMatching(/claude-opus-9-6 has no listed price.*opus.*\$15 \/ \$75/));
  expect(wave.usage.cost.amount).toBeCloseTo(0.09);
  expect(box.calls[0]?.maxOutputTokens).toBeLessThanOrEqual(1 / 75e-6);
  expect((await fanout('--max-cost', '0.1')).error.code).toBe('BUDGET_EXCEEDED');

  box.editConfig({ providers: { anthropic: { prices: { 'claude-opus-9-6': { prompt: 1e-6, completion: 2e-6 } } } } });
  expect((await fanout('--max-cost', '0.1')).usage.cost.amount).toBeCloseTo(0.003);
});

test("OpenRouter's price at a time of day counts where it is the dearer", () => {
  const overrides = [
    { utc_start: 100, utc_end: 400, prompt: '4', completion: '1' },
    { min_prompt_tokens: 1000, completion: '9' },
  ];
  const [model] =
    readListing('openrouter', { data: [{ id: 'a/b', pricing: { prompt: '2', completion: '3', overrides } }] }) ?? [];
  expect(catalogPrice(model)).toEqual({ input: 4, output: 3, longContext: { input: 4, output: 9, aboveTokens: 1000 } });
});

test("the table's peak price counts for a run that starts just before the peak", () => {
  const output = (time: string) =>
    tableEntry('deepseek', 'deepseek-v4-pro', Date.parse(`2026-12-01T${time}Z`))?.price?.output;
  expect(output('00:50')).toBe(output('02:00'));
  expect(output('00:10')).toBeLessThan(output('02:00') ?? 0);
});

test('the free bench seats no model that writes no text', () => {
  const data = [
    priced('scaledown/toolcall:free'),
    { ...priced('acme/painter:free'), architecture: { output_modalities: ['image'] } },
    { ...priced('acme/writer:free'), architecture: { output_modalities: ['text'] } },
  ];
  expect(freeBench(readListing('openrouter', { data }) ?? [])).toEqual(['openrouter/acme/writer:free']);
});

test('an ordinary OpenRouter key that is told of no credit bought and none used still gets paid models', async () => {
  const box = await modelsBox({ keys: ['openrouter'] });
  Object.assign(box.account, { total_credits: 0, total_usage: 0 });
  const { stdout, stderr } = await box.run(['setup', '--yes']);
  expect(stdout + stderr).not.toContain('no credit');
  expect(box.config().councils).toBeDefined();
  expect(JSON.stringify(box.config())).not.toContain(':free');
});

test('a remote endpoint with a key is free only if it was stored so', async () => {
  const stored = { baseURL: 'https://gateway.example/v1', apiKeyEnv: 'KEY' };
  expect([await localPrice(stored, 'm'), isFreeByDefault(stored)]).toEqual([{ input: 0, output: 0 }, true]);
  expect(await localPrice({ ...stored, unpriced: true }, 'm')).toBeNull();
  expect(priceSource({ baseURL: stored.baseURL, tokenCommand: 'token' })).toBe('unknown');
  expect(isFreeByDefault({ ...stored, baseURL: 'http://127.0.0.1:8000/v1' })).toBe(false);
  expect(isFreeByDefault({ ...stored, pricing: { prompt: 0, completion: 0 } })).toBe(false);
});

test.each([
  ['azure', 'gpt-5.6-terra', false],
  ['azure', 'our-deployment', true],
  ['bedrock', 'openai.gpt-oss-120b-1:0', false],
  ['vertex', 'google/gemini-3.6-flash', false],
  ['litellm', 'anthropic/claude-sonnet-5', false],
  ['xai', 'grok-4.3', false],
  ['mistral', 'mistral-large-latest', false],
  ['groq', 'openai/gpt-oss-120b', false],
] as const)('the preset %s prices %s from the table', async (flavor, model, isBorrowed) => {
  const price = await localPrice({ baseURL: 'https://gateway.example/v1', flavor }, model);
  expect(price?.output).toBeGreaterThan(0);
  expect(price?.borrowedFrom !== undefined).toBe(isBorrowed);
});

test("the cap leaves room in a server's window for the tools' definitions", async () => {
  const box = await modelsBox({ local: { lab: [{ id: 'small', max_model_len: 16_000 }] } });
  await box.legs(['lab/small']);
  const [{ body, maxOutputTokens }] = box.calls as any[];
  expect(body.tools.length).toBeGreaterThan(0);
  expect(JSON.stringify([body.messages, body.tools]).length / 3 + maxOutputTokens).toBeLessThanOrEqual(16_000);
});

test("a new Gemini is counted at Google's dearest model, and not at one that Google only hosts", () => {
  const hosted = { input: 15, output: 75 };
  const own = { input: 2, output: 12 };
  const borrowed = borrowedPrice('gemini-4-xenon', [
    ['claude-3-opus', hosted],
    ['gemini-3-pro', own],
  ]);
  expect(borrowed?.borrowedFrom).toBe('gemini-3-pro');
});
