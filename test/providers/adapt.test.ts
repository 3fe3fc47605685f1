import { describe, expect, it } from 'vitest';
import { toolCallsOf } from '../../src/domain/leg/message.ts';
import { call, callAt, events, provide } from './support.ts';

const rejection = (message: string, param?: string) => ({ status: 400, body: { error: { message, param } } });
const OK = { text: 'ok' };

describe('a cap that is too large', () => {
  it.each([
    ['Invalid max_tokens value, the valid range of max_tokens is [1, 8192]', 8192],
    ['max_tokens is too large: 32000. This model supports at most 16,384 completion tokens.', 16_384],
    [
      'max_tokens: 32000 > 4096, which is the maximum allowed number of output tokens for claude-3-haiku-20240307',
      4096,
    ],
    ['maxOutputTokens is 32000 but the supported range is from 1 (inclusive) to 8193 (exclusive)', 8192],
    ['Error code: 400 - The maximum tokens you requested exceeds the model limit of 10000.', 10_000],
    ['max_tokens is too large', 4096],
    ['too many tokens: max tokens must be less than or equal to 8000, the maximum output for this model', 8000],
    ['A generation of length 32,000 is not possible, only of 6,000', 6000],
    [
      "This model's maximum context length is 8192 tokens. However, you requested 32500 tokens (500 in the messages).",
      7692,
    ],
    [
      "'max_tokens' or 'max_completion_tokens' is too large. The maximum context length is 8192 tokens and your request has 700 input tokens",
      7492,
    ],
    ['input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000', 10_000],
  ])('is lowered once on "%s"', async (message, limit) => {
    const script = ({ maxOutputTokens }: any) => (maxOutputTokens > limit ? rejection(message) : OK);
    const result = await call('local', script, { maxOutputTokens: 32_000 });
    expect(result.requests.map(({ maxOutputTokens }) => maxOutputTokens)).toEqual([32_000, limit]);
    expect(result).toMatchObject({ text: 'ok', notices: [expect.stringContaining('output cap')] });
  });

  const overRate = (status: number, requested: number) => ({
    status,
    body: {
      error: {
        message: `Request too large for m on tokens per minute (TPM): Limit 8000, Requested ${requested}`,
        code: 'rate_limit_exceeded',
      },
    },
  });

  it.each([
    ['a 413 for the tokens per minute', overRate(413, 32_900), 7100],
    ['a 429 for the tokens per minute', overRate(429, 32_000), 8000],
    ['a 500', { ...rejection('max_tokens must be at most 2048'), status: 500 }, 2048],
    ["the stream's first event", events({ error: { code: 400, message: 'max_tokens: at most 2048' } }), 2048],
  ])('is lowered on %s', async (_name, refusal, limit) => {
    const script = ({ maxOutputTokens }: any) => (maxOutputTokens > limit ? refusal : OK);
    const result = await call('local', script, { maxOutputTokens: 32_000 });
    expect([result.text, ...result.requests.map((sent) => sent.maxOutputTokens)]).toEqual(['ok', 32_000, limit]);
  });

  it('is left alone, with no wait, when the prompt itself is over the tokens per minute', async () => {
    const { failure, requests } = await call('local', overRate(429, 50_000), { maxOutputTokens: 32_000 });
    expect(failure).toMatchObject({ class: 'context', remedy: expect.stringContaining('tokens per minute') });
    expect(requests).toHaveLength(1);
  });

  it.each(['anthropic', 'google', 'openai responses'] as const)('is lowered for %s too', async (target) => {
    const script = ({ maxOutputTokens }: any) => (maxOutputTokens > 2048 ? rejection('max_tokens: at most 2048') : OK);
    expect(await call(target, script)).toMatchObject({ text: 'ok', sent: { maxOutputTokens: 2048 } });
  });

  it('is left alone when the prompt itself fills the window', async () => {
    const result = await call(
      'local',
      rejection('The maximum context length is 8192 tokens, but you requested 17000 tokens'),
    );
    expect([result.failure?.class, result.requests.length]).toEqual(['context', 1]);
  });
});

it('a run is turned away once for each parameter, and told once', async () => {
  const { baseURL, requests } = await provide(({ body }: any) => {
    if (body.max_tokens > 2048) return rejection('max_tokens must be at most 2048');
    if (body.stream_options) return rejection('Unknown field', 'stream_options');
    if (body.reasoning_effort === 'none') return rejection("reasoning_effort: supported values are 'low' and 'high'");
    return body.response_format ? rejection('Bad request') : OK;
  });
  const options = { lessons: new Map(), thinking: 'none', responseSchema: {} } as const;
  const first = await callAt('local', baseURL, options);
  expect(first.notices).toEqual(
    ['2048', 'stream_options', 'thinks at low', 'reply schema'].map((words) => expect.stringContaining(words)),
  );
  expect(await callAt('local', baseURL, options)).toMatchObject({ text: 'ok', notices: [] });
  expect(requests).toHaveLength(6);
  await callAt('local', baseURL, { ...options, route: { model: 'lab/other' } });
  expect(requests).toHaveLength(11);
});

it('an unrelated rejection is not blamed on the reply schema, and teaches nothing', async () => {
  const lessons = new Map();
  const result = await call('local', rejection('x-team is missing'), { responseSchema: {}, lessons });
  expect(result).toMatchObject({
    failure: { class: 'other', message: 'lab answered 400: x-team is missing' },
    notices: [],
  });
  expect(lessons.size).toBe(0);
});

it.each([
  ['local', { choices: [{ message: { content: 'Whole' } }], usage: { prompt_tokens: 4, completion_tokens: 1 } }],
  [
    'anthropic',
    {
      type: 'message',
      content: [{ type: 'text', text: 'Whole' }],
      stop_reason: 'end_turn',
      usage: { input_tokens: 4, output_tokens: 1 },
    },
  ],
  [
    'openai responses',
    {
      output: [
        {
          type: 'message',
          role: 'assistant',
          id: 'm',
          content: [{ type: 'output_text', text: 'Whole', annotations: [] }],
        },
      ],
      usage: { input_tokens: 4, output_tokens: 1 },
      created_at: 1,
    },
  ],
] as const)('%s is asked for a whole reply when the model does not stream', async (target, whole) => {
  const script = ({ body }: any) =>
    body.stream ? rejection('Your organization must be verified', 'stream') : { body: whole };
  const result = await call(target, script);
  expect(result).toMatchObject({ text: 'Whole', failure: null, tokens: { input: 4, output: 1 } });
  expect(result.notices).toEqual([expect.stringContaining('does not stream')]);
  expect(result.sent.body).not.toHaveProperty('stream_options');
});

describe('a gateway in front of Responses', () => {
  const item = (stage: string, output_index: number, fields: object) => ({
    type: `response.output_item.${stage}`,
    output_index,
    item: fields,
  });
  const answer = [
    item('added', 1, { type: 'message', id: 'm1' }),
    { type: 'response.output_text.delta', output_index: 1, item_id: 'm2', delta: 'Yes' },
    item('done', 1, { type: 'message', id: 'm3' }),
    { type: 'response.completed', response: { usage: { input_tokens: 4, output_tokens: 1 } } },
  ];

  it("may change an item's id with every event", async () => {
    const reasoning = [
      item('added', 0, { type: 'reasoning', id: 'r1' }),
      { type: 'response.reasoning_summary_text.delta', output_index: 0, item_id: 'r2', summary_index: 0, delta: 'Hmm' },
      { type: 'response.reasoning_summary_part.done', output_index: 0, item_id: 'r3', summary_index: 0 },
      item('done', 0, { type: 'reasoning', id: 'r4' }),
    ];
    const { failure, parts } = await call('openai responses', events(...reasoning, ...answer));
    expect([failure, parts]).toMatchObject([null, [{ text: 'Hmm' }, { text: 'Yes' }]]);
  });

  it('may run a tool itself, which is then no call of ours', async () => {
    const search = { type: 'web_search_call', id: 'w', status: 'completed', action: { type: 'search', query: 'q' } };
    const result = await call('openai responses', events(item('added', 0, search), item('done', 0, search), ...answer));
    expect([result.text, toolCallsOf(result.parts)]).toEqual(['Yes', []]);
  });
});
