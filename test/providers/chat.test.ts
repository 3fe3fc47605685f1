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
