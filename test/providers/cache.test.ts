import { expect, test } from 'vitest';
import { cachePlanOf } from '../../src/domain/leg/cache-plan.ts';
import { FOLD_OPENING } from '../../src/domain/leg/history.ts';
import type { Message } from '../../src/domain/leg/message.ts';
import { usageOf, worstCase } from '../../src/domain/leg/pricing.ts';
import { billedPrice } from '../../src/domain/models/caching.ts';
import { prefixLength, promptOnMaterial } from '../../src/domain/prompts/prefix.ts';
import { NO_TOKENS } from '../../src/domain/usage.ts';
import { type CallOptions, call, READ_TOOL, requestTo, type Target } from './support.ts';

const LONG = 'const filler = 1;\n'.repeat(400);
const promptFor = (task: string) => promptOnMaterial({ date: '2026-01-02', material: LONG }, task);
const PREFIX = promptFor('').slice(0, prefixLength(promptFor('')));
const user = (text: string): Message => ({ role: 'user', text });
const toolStep = (id: string): Message[] => [
  { role: 'assistant', parts: [{ type: 'tool-call', id, name: 'read', input: { path: 'a' } }] },
  { role: 'tool', results: [{ toolCallId: id, name: 'read', output: `result ${id}`, isError: false }] },
];

async function send(target: Target, messages: Message[], plan: object, options: CallOptions = {}, script = {}) {
  const cache = cachePlanOf({ role: 'seat', ...plan }, messages, options.tools ?? []);
  return call(target, typeof script === 'function' ? script : { text: 'ok' }, { messages, cache, ...options });
}

/** The text of each block that has the mark. */
function marked(body: unknown, mark: string) {
  const texts = [];
  JSON.stringify(body, (_, value) => {
    if (value?.[mark]) texts.push(value.text ?? value.content);
    return value;
  });
  return texts;
}

const CLAUDE: [Target, CallOptions['route']][] = [
  ['anthropic', {}],
  ['openrouter', { wireModel: 'anthropic/claude-opus-5' }],
  ['local', { flavor: 'litellm', wireModel: 'claude-opus-5' }],
];
const GPT: [Target, CallOptions['route']][] = [
  ['openai chat', {}],
  ['openai responses', { wireModel: 'gpt-5.6-pro' }],
  ['openrouter', { wireModel: 'openai/gpt-6.1-sol' }],
  ['local', { flavor: 'azure', wireModel: 'gpt-5.6-terra' }],
];

test.each(CLAUDE)(
  'Claude on %s gets a mark on a shared prefix and on each turn of a tool loop',
  async (target, route) => {
    const marks = async (messages: Message[], plan: object, tools = []) =>
      marked((await send(target, messages, plan, { route, tools })).sent.body, 'cache_control');
    const first = user(promptFor('Review it.'));
    expect(await marks([first], { sharesPrefix: true })).toEqual([PREFIX]);
    expect(await marks([first], { sharesPrefix: false })).toEqual([]);
    const loop = [first, ...toolStep('1'), ...toolStep('2'), ...toolStep('3')];
    expect(await marks(loop, { sharesPrefix: true }, [READ_TOOL])).toEqual([PREFIX, 'result 2', 'result 3']);
  },
);

test.each(GPT)('a GPT that charges for writes, on %s, writes only a shared prefix', async (target, route) => {
  for (const sharesPrefix of [true, false]) {
    const { body } = (await send(target, [user(promptFor('Review it.'))], { sharesPrefix }, { route })).sent;
    expect(marked(body, 'prompt_cache_breakpoint')).toEqual(sharesPrefix ? [PREFIX] : []);
    expect(body.prompt_cache_options).toEqual({ mode: 'explicit' });
  }
  const loop = await send(target, [user(LONG), ...toolStep('1')], {}, { route, tools: [READ_TOOL] });
  expect(loop.sent.body).not.toHaveProperty('prompt_cache_options');
});

test.each<[Target, object, (sent) => unknown]>([
  ['openai chat', { wireModel: 'gpt-5.2' }, ({ body }) => body.prompt_cache_key],
  ['openai responses', {}, ({ body }) => body.prompt_cache_key],
  ['openrouter', {}, ({ headers }) => headers['x-session-id']],
  ['local', { flavor: 'xai' }, ({ headers }) => headers['x-grok-conv-id']],
  ['local', { flavor: 'mistral' }, ({ body }) => body.prompt_cache_key],
])('%s %j gets one key for a review and a judgement, and no mark', async (target, route, keyOf) => {
  const sent = async (text: string) => (await send(target, [user(text)], { sharesPrefix: true }, { route })).sent;
  const review = await sent(promptFor('Review it.'));
  expect(keyOf(review)).toMatch(/^[0-9a-f]{32}$/);
  expect(keyOf(await sent(promptFor('Judge it.')))).toBe(keyOf(review));
  expect(keyOf(await sent(promptFor('Review it.').replace('filler', 'other')))).not.toBe(keyOf(review));
  expect(JSON.stringify(review.body)).not.toMatch(/cache_control|prompt_cache_(breakpoint|options)/);
});

test.each([
  ['a short prompt', { role: 'solo' }, [user('Hello.')], undefined],
  ['a fanout leg that may answer at once', { role: 'leg' }, [user(LONG)], []],
  ['a fanout leg that has used a tool', { role: 'leg' }, [user(LONG), ...toolStep('1')], [0, 2]],
  ['the first step of a session', { role: 'solo' }, [user(LONG)], [0]],
  ['the fold, which no call follows', { role: 'solo' }, [user(LONG), toolStep('1')[0], user(FOLD_OPENING)], [0]],
])('the turns that are cached for %s', (_, plan, messages, turnEnds) => {
  expect(cachePlanOf(plan as any, messages, [READ_TOOL])?.turnEnds).toEqual(turnEnds);
});

test('a reply schema is left out only where it would come before a cached prefix', async () => {
  const schemaSent = async (wireModel: string) => {
    const options = { route: { flavor: 'litellm', wireModel }, responseSchema: { type: 'object' } };
    return 'response_format' in (await send('local', [user(promptFor(''))], { sharesPrefix: true }, options)).sent.body;
  };
  expect([await schemaSent('claude-opus-5'), await schemaSent('llama-8b')]).toEqual([false, true]);
});

test('an endpoint that rejects the marks is called again without them', async () => {
  const script = ({ body }) =>
    'prompt_cache_options' in body
      ? { status: 400, body: { error: { message: 'Unknown parameter: prompt_cache_options' } } }
      : { text: 'ok' };
  const result = await send('openai chat', [user(promptFor(''))], { sharesPrefix: true }, {}, script);
  expect(result).toMatchObject({ text: 'ok', notices: [expect.stringContaining('prompt cache')] });
  expect(result.sent.body.messages[0].content).toBe(promptFor(''));
});

test('a write is reserved and billed at its own rate, even where the price list has none', () => {
  const { route } = requestTo('anthropic', '', { route: { price: { input: 4, output: 20, cacheRead: 0.5 } } });
  expect(worstCase(billedPrice(route), 100).promptUsd).toBe(500);
  const costOf = (tokens) =>
    usageOf(route, { billable: true, reportedCost: null, tokens: { ...NO_TOKENS, ...tokens } }).cost;
  expect(costOf({ cacheWrite: 100 })).toMatchObject({ amount: 500, cacheSaved: -100 });
  expect(costOf({ cacheRead: 100 })).toMatchObject({ amount: 50, cacheSaved: 350 });
  expect(costOf({ input: 100 })).not.toHaveProperty('cacheSaved');
});
