import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { textOf, toolCallsOf } from '../../src/domain/leg/message.ts';
import { ThinkTags } from '../../src/workers/providers/chat/think-tags.ts';
import { Reply } from '../../src/workers/providers/reply.ts';
import { call, events } from './support.ts';

const delta = (fields: object) => ({ choices: [{ delta: fields }] });
const STOP = { choices: [{ delta: {}, finish_reason: 'stop' }] };

describe('thinking between tags', () => {
  const quoted = [
    'Strip `</think>` first.',
    '{"quote": "a </think> b"}',
    '```\n</think>\n```',
    'Pair <think> with </think>.',
  ];

  it.each([
    ['<think>a < b</think>\n\nAnswer', 'Answer'],
    ['\n <think></think>Answer <', 'Answer <'],
    ['Let me see.\n</think>\n\nAnswer', 'Answer'],
    ['<think>Never done</thi', ''],
    ['<think>a</think>Quote `</think>`', 'Quote `</think>`'],
    ['<thin', '<thin'],
    ['<thinking>a</thinking>\nAnswer', 'Answer'],
    ['<thought>a</thought><think>b</think>Answer', 'Answer'],
    ['[THINK]a [b][/THINK][1] Answer', '[1] Answer'],
    ['◁think▷a◁/think▷Answer', 'Answer'],
    ['Let me see.</seed:think>Answer', 'Answer'],
    ['<|channel|>analysis<|message|>a<|end|><|start|>assistant<|channel|>final<|message|>Answer', 'Answer'],
    ['The file lacks </reasoning> here', 'The file lacks </reasoning> here'],
    ...quoted.map((text) => [text, text]),
  ])('in %j leaves the answer %j, however the stream is split', (content, answer) => {
    const property = fc.property(fc.array(fc.nat(content.length)), (points) => {
      const reply = new Reply(() => {});
      const tags = new ThinkTags(reply);
      const cuts = [0, ...points.sort((a, b) => a - b)];
      for (const [index, from] of cuts.entries()) tags.write(content.slice(from, cuts[index + 1]));
      tags.end();
      expect(textOf(reply.parts)).toBe(answer);
    });
    fc.assert(property, { seed: 1 });
  });

  it('is progress while it streams, and alone is no answer', async () => {
    const result = await call('local', { text: '<think>Hmm, well, maybe</think>', chunks: 9 });
    expect(new Set(result.deltas.map(({ kind }) => kind))).toEqual(new Set(['reasoning']));
    expect(result.failure?.class).toBe('no-text');
  });
});

describe('Chat Completions', () => {
  it("adds the vendor's charge to OpenRouter's fee only for the user's own key", async () => {
    const usage = { prompt_tokens: 1, cost: 0.5, is_byok: false, cost_details: { upstream_inference_cost: 0.5 } };
    expect((await call('openrouter', events(delta({ content: 'a' }), STOP, { usage }))).reportedCost).toBe(0.5);
    expect((await call('openrouter', { text: 'a', cost: 0.25, upstreamCost: 2 })).reportedCost).toBe(2.25);
    expect((await call('openrouter', { text: 'a', cost: -1 })).reportedCost).toBeNull();
  });

  it.each(['openrouter', 'anthropic'] as const)('%s counts cache writes apart', async (target) => {
    const { tokens } = await call(target, { text: 'a', usage: { input: 5, cacheRead: 10, cacheWrite: 20, output: 1 } });
    expect(tokens).toEqual({ input: 5, cacheRead: 10, cacheWrite: 20, output: 1, reasoning: 0 });
  });

  it('takes a whole completion from a server that does not stream', async () => {
    const body = {
      choices: [{ message: { content: 'Whole' }, finish_reason: 'stop' }],
      usage: { prompt_tokens: 4, completion_tokens: 1 },
    };
    expect(await call('local', { body })).toMatchObject({ text: 'Whole', failure: null, tokens: { input: 4 } });
  });

  it('reads a last event that no blank line follows', async () => {
    const reply = events(delta({ content: 'a' }), `data: ${JSON.stringify(STOP)}`);
    expect(await call('local', reply)).toMatchObject({ text: 'a', failure: null });
  });

  it('keeps apart tool calls that share an index or have no id, and keeps broken input as text', async () => {
    const pieces = [
      { index: 0, id: 'a', function: { name: 'read', arguments: '{"n"' } },
      { index: 0, id: null, function: { name: null, arguments: ':1}' } },
      { index: 0, id: 'b', function: { name: 'read', arguments: '{"n":' } },
      { function: { name: 'glob', arguments: '' } },
    ];
    const { parts } = await call('local', events(...pieces.map((piece) => delta({ tool_calls: [piece] })), STOP));
    expect(toolCallsOf(parts)).toEqual([
      { id: 'a', name: 'read', input: { n: 1 } },
      { id: 'b', name: 'read', input: '{"n":' },
      { id: expect.stringMatching(/^call_/), name: 'glob', input: {} },
    ]);
  });

  it("joins the pieces of OpenRouter's reasoning under their signature", async () => {
    const pieces = [{ text: 'One ' }, { text: 'two' }, { signature: 'sig' }].map((piece) =>
      delta({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...piece }] }),
    );
    const { parts } = await call('openrouter', events(...pieces, delta({ content: 'a' }), STOP));
    const joined = { type: 'reasoning.text', index: 0, text: 'One two', signature: 'sig' };
    expect(parts.at(-1)?.providerData).toEqual({ openrouter: { reasoning_details: [joined] } });
  });

  it('names the cap as an OpenAI reasoning model wants it, also behind a local gateway', async () => {
    expect((await call('openai chat', { text: 'a' })).sent.body).not.toHaveProperty('max_tokens');
    const error = { param: 'max_tokens', message: "Unsupported parameter. Use 'max_completion_tokens' instead." };
    const result = await call('local', ({ body }) =>
      body.max_tokens ? { status: 400, body: { error } } : { text: 'a' },
    );
    expect(result).toMatchObject({ text: 'a', notices: [], sent: { maxOutputTokens: 8000 } });
  });
});

describe('usage that does not cover the reply', () => {
  const early = { ...delta({ content: 'A' }), usage: { prompt_tokens: 300, completion_tokens: 1 } };
  const more = delta({ content: ' long answer' });

  it.each([
    ['counted before a stream that broke', [early]],
    ['counted before more text', [early, more, STOP]],
    ['with no output tokens', [more, { ...STOP, usage: { prompt_tokens: 300 } }]],
  ])('is unknown when %s', async (_, chunks) => {
    expect(await call('local', events(...chunks))).toMatchObject({ billable: true, tokens: null });
  });

  it('is kept when the reply ends on it', async () => {
    expect((await call('local', events(early, STOP))).tokens).toMatchObject({ input: 300, output: 1 });
  });
});

it.each(['model_length', 'max_tokens'])('the finish reason %s marks a reply as cut', async (finish_reason) => {
  const reply = events({ choices: [{ delta: { content: 'Half' }, finish_reason }] });
  expect(await call('local', reply)).toMatchObject({ truncated: true, failure: null });
});

it.each([
  { content: [{ type: 'thinking', thinking: [{ type: 'text', text: 'Hmm' }] }] },
  { content: [{ type: 'thinking', thinking: 'Hmm' }] },
  { content: [{ type: 'reasoning', summary: [{ type: 'summary_text', text: 'Hmm' }] }] },
  { content: [{ type: 'text', text: 'Hmm', thought: true }] },
  { thinking_blocks: [{ type: 'thinking', thinking: 'Hmm' }] },
  { reasoning_text: 'Hmm' },
])('reasoning sent as %j is progress, and no part of the answer', async (fields) => {
  const result = await call('local', events(delta(fields), delta({ content: [{ type: 'text', text: 'Yes' }] }), STOP));
  expect(result).toMatchObject({ text: 'Yes', deltas: [{ kind: 'reasoning', text: 'Hmm' }, { kind: 'text' }] });
});

describe('a reply with no finish reason', () => {
  const usage = (completion_tokens: number) => ({ choices: [], usage: { prompt_tokens: 10, completion_tokens } });
  const DONE = 'data: [DONE]\n\n';

  it('is whole when it ends in usage and [DONE], and cut if that usage fills the cap', async () => {
    const whole = await call('local', events(delta({ content: 'a' }), usage(5), DONE));
    expect(whole).toMatchObject({ failure: null, truncated: false, tokens: { input: 10, output: 5 } });
    const cut = await call('local', events(delta({ content: 'a' }), usage(8000), DONE));
    expect(cut).toMatchObject({ failure: null, truncated: true });
  });

  it('is not whole with usage alone', async () => {
    expect((await call('local', events(delta({ content: 'a' }), usage(5)))).failure?.class).toBe('connection');
  });
});

it.each([
  ['only in the total', { total_tokens: 950 }, { input: 100, output: 50, reasoning: 800 }],
  [
    'beside the completion, as at xAI',
    { total_tokens: 950, completion_tokens_details: { reasoning_tokens: 800 } },
    { input: 100, output: 50, reasoning: 800 },
  ],
  [
    'within the completion',
    { total_tokens: 150, completion_tokens_details: { reasoning_tokens: 20 } },
    { input: 100, output: 30, reasoning: 20 },
  ],
  [
    'nowhere, though the total adds the cache',
    { total_tokens: 550, prompt_tokens_details: { cached_tokens: 400 } },
    { input: 100, output: 50, reasoning: 0, cacheRead: 400 },
  ],
])('thinking that is counted %s is billed once', async (_, counts, tokens) => {
  const usage = { prompt_tokens: 100, completion_tokens: 50, ...counts };
  expect((await call('local', events(delta({ content: 'a' }), STOP, { usage }))).tokens).toMatchObject(tokens);
});

it("reads Groq's usage from its own field", async () => {
  const last = { ...STOP, x_groq: { usage: { prompt_tokens: 7, completion_tokens: 2 } } };
  expect((await call('local', events(delta({ content: 'a' }), last))).tokens).toMatchObject({ input: 7, output: 2 });
});

it("hands Gemini's signature back with its tool call, and to no vendor that would refuse it", async () => {
  const extra_content = { google: { thought_signature: 'signed' } };
  const asked = delta({ tool_calls: [{ id: 'a', function: { name: 'read', arguments: '{}' }, extra_content }] });
  const { parts } = await call('local', events(asked, STOP), { route: { flavor: 'vertex' } });
  const returnedTo = async (flavor: string) => {
    const { sent } = await call(
      'local',
      { text: 'a' },
      { route: { flavor }, messages: [{ role: 'assistant', parts }] },
    );
    return sent.body.messages[0].tool_calls[0].extra_content;
  };
  expect([await returnedTo('vertex'), await returnedTo('groq')]).toEqual([extra_content, undefined]);
});
