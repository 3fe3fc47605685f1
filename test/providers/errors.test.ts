import { describe, expect, it } from 'vitest';
import { call, callAt, events, provide, READ_TOOL } from './support.ts';

const rejection = (status: number, error: unknown) => ({ status, body: { error } });
const quota = (quotaId: string) =>
  rejection(429, {
    code: 429,
    status: 'RESOURCE_EXHAUSTED',
    message: 'You exceeded your current quota, please check your plan and billing details.',
    details: [{ violations: [{ quotaId }] }, { retryDelay: '12.5s' }],
  });

describe("a provider's own errors", () => {
  it.each([
    ['openai chat', rejection(429, { code: 'insufficient_quota', message: 'No' }), 'billing'],
    ['openai responses', rejection(429, { type: 'insufficient_quota', message: 'No' }), 'billing'],
    ['openai responses', rejection(400, { code: 'context_length_exceeded', message: 'No' }), 'context'],
    ['google', quota('GenerateRequestsPerDayPerProjectPerModel-FreeTier'), 'billing'],
    ['google', rejection(400, { message: 'No', details: [{ reason: 'API_KEY_INVALID' }] }), 'auth'],
    ['google', events({ promptFeedback: { blockReason: 'PROHIBITED_CONTENT' } }), 'refusal'],
    [
      'anthropic',
      rejection(400, { type: 'invalid_request_error', message: 'Your credit balance is too low' }),
      'billing',
    ],
    ['anthropic', rejection(400, { type: 'invalid_request_error', message: 'prompt is too long: 9 > 8' }), 'context'],
    ['openrouter', rejection(403, { code: 403, message: 'Flagged', metadata: { reasons: ['x'] } }), 'refusal'],
    ['openai chat', events({ choices: [{ delta: { refusal: 'I cannot' }, finish_reason: 'stop' }] }), 'refusal'],
    [
      'deepseek',
      events({ choices: [{ delta: { content: 'Ha' }, finish_reason: 'insufficient_system_resource' }] }),
      'server',
    ],
    ['openai chat', rejection(400, { code: 'bio_policy', message: 'No' }), 'refusal'],
    ['openai chat', events({ error: { code: 'misalignment_policy_violation', message: 'No' } }), 'refusal'],
    [
      'openai responses',
      events({
        type: 'response.failed',
        sequence_number: 1,
        response: { error: { code: 'bio_policy', message: 'No' } },
      }),
      'refusal',
    ],
    [
      'anthropic',
      rejection(429, {
        type: 'rate_limit_error',
        message: 'No',
        details: { error_code: 'enforced_spend_limit_reached' },
      }),
      'billing',
    ],
    ['local', rejection(429, 'Your team has either used all available credits or reached its limit'), 'billing'],
    ['local', rejection(429, { code: '1113', message: 'Insufficient balance' }), 'billing'],
    ['local', rejection(498, { code: 'capacity_exceeded', message: 'No' }), 'overload'],
    ['local', { status: 400, body: { __type: 'com.amazon#ThrottlingException', message: 'No' } }, 'rate-limit'],
    ['local', { ...rejection(403, 'No'), headers: { 'retry-after': '1' } }, 'rate-limit'],
    ['local', rejection(400, { type: 'budget_exceeded', message: 'No' }), 'billing'],
    ['local', rejection(400, { message: 'The rate limit 429 is overloaded, 503' }), 'other'],
    ['local', events({ choices: [{ delta: { content: 'Ha' } }] }, 'data: [DONE]\n\n'), 'connection'],
    [
      'local',
      events('data: {"choices\n\n', { choices: [{ delta: { content: 'a' }, finish_reason: 'stop' }] }),
      'connection',
    ],
  ] as const)('%s: %j is of class %s', async (target, reply, expected) => {
    expect((await call(target, reply)).failure?.class).toBe(expected);
  });

  it.each([
    ['Please try again in 1m4.5s. Upgrade for 10 more.', 64_500],
    ['Please retry after 5 seconds.', 5000],
    ['Try again in 20ms', 20],
    ['Try again in 2 minutes', 120_000],
    ['Try again in a while', undefined],
  ])('takes the wait from the words "%s"', async (message, waitMs) => {
    expect((await call('local', rejection(429, { message }))).failure?.retryAfterMs).toBe(waitMs);
  });

  it('takes a refusal inside the stream as free, unless output came before it', async () => {
    const refusal = { error: { code: 429, message: 'Too many calls at once' } };
    const replies = [events(refusal), events({ choices: [{ delta: { content: 'Ha' } }] }, refusal)];
    const outcomes = await Promise.all(replies.map((reply) => call('openrouter', reply)));
    expect(outcomes).toMatchObject([false, true].map((billable) => ({ billable, failure: { class: 'rate-limit' } })));
  });

  it('classes a failed OpenAI response by its code, before output and after', async () => {
    const error = { code: 'insufficient_quota', message: 'No credit' };
    const failed = { type: 'response.failed', sequence_number: 1, response: { error } };
    const text = { type: 'response.output_text.delta', item_id: 'a', output_index: 0, delta: 'Ha' };
    for (const reply of [events(failed), events(text, failed)]) {
      expect((await call('openai responses', reply)).failure?.class).toBe('billing');
    }
  });

  it("waits as long as Gemini's per-minute quota says", async () => {
    const { failure } = await call('google', quota('GenerateRequestsPerMinutePerProjectPerModel'));
    expect(failure).toMatchObject({ class: 'rate-limit', retryAfterMs: 12_500 });
  });

  it('reads a Retry-After that is a date', async () => {
    const headers = { 'retry-after': new Date(Date.now() + 3_600_000).toUTCString() };
    expect((await call('local', { status: 429, headers })).failure?.retryAfterMs).toBeGreaterThan(3_000_000);
  });

  it('passes on the cap that OpenRouter says the credit would pay for', async () => {
    const message = 'This request requires more credits. You requested up to 8000 tokens, but can only afford 5120.';
    const { failure } = await call('openrouter', rejection(402, { code: 402, message }));
    expect(failure).toMatchObject({ class: 'output-cap', affordableTokens: 5120 });
  });

  it('takes credit that OpenRouter holds for running calls as a rate limit', async () => {
    const error = { code: 402, message: 'You can only afford 90.', metadata: { reason: 'in_flight_budget_exhausted' } };
    const { failure } = await call('openrouter', { ...rejection(402, error), headers: { 'retry-after': '3' } });
    expect(failure).toMatchObject({ class: 'rate-limit', retryAfterMs: 3000 });
  });

  it.each([
    [
      { message: { detail: [{ loc: ['body', 'user'], msg: 'Not allowed', input: 'the prompt' }] } },
      'body.user: Not allowed',
    ],
    [{ detail: 'No team' }, 'No team'],
    [{ error: 'Bad Request', message: ['No team', 'No region'] }, 'Bad Request: No team; No region'],
    [{ errors: [{ code: 7, message: 'No team' }] }, 'No team'],
    [{ Message: 'No team' }, 'No team'],
    [{ fault: { faultstring: 'No team' } }, 'fault: faultstring: No team'],
  ])('keeps the words of %j', async (body, words) => {
    expect((await call('local', { status: 400, body })).failure?.message).toBe(`lab answered 400: ${words}`);
  });

  it("gives the vendor's words behind OpenRouter's", async () => {
    const metadata = { raw: JSON.stringify({ error: { message: 'Bad role' } }) };
    const { failure } = await call('openrouter', rejection(400, { message: 'Provider returned error', metadata }));
    expect(failure?.message).toBe('openrouter answered 400: Provider returned error: Bad role');
  });

  it("gives the prompt's size and the window's when llama.cpp refuses a prompt", async () => {
    const error = {
      code: 400,
      type: 'exceed_context_size_error',
      message: 'Too long',
      n_prompt_tokens: 9000,
      n_ctx: 4096,
    };
    const { failure } = await call('local', rejection(400, error), {
      route: { flavor: 'llamacpp' },
      responseSchema: {},
    });
    expect(failure).toMatchObject({ class: 'context', remedy: expect.stringContaining('--ctx-size') });
    expect(failure?.message).toMatch(/9000.*4096/);
  });

  it.each([
    rejection(500, { message: 'tools param requires --jinja flag' }),
    rejection(400, 'registry.ollama.ai/library/gemma3:latest does not support tools'),
    rejection(404, { message: 'No endpoints found that support tool use.' }),
    { status: 400, body: { object: 'error', message: '"auto" tool choice requires --enable-auto-tool-choice' } },
  ])('recognises rejected tools in %j', async (reply) => {
    expect((await call('local', reply, { tools: [READ_TOOL] })).failure?.class).toBe('tools-rejected');
  });

  it('recognises a rejected response format', async () => {
    const reply = rejection(400, "'response_format.type' must be 'text'");
    expect((await call('local', reply, { responseSchema: {} })).failure?.class).toBe('format-rejected');
  });

  it("gives the title of a gateway's error page", async () => {
    const { failure } = await call('local', { status: 502, body: '<html><title>Bad Gateway</title><body>…' });
    expect(failure?.message).toBe('lab answered 502: Bad Gateway');
  });

  it.each(['local', 'anthropic'] as const)('%s never shows a key that cannot be a header', async (target) => {
    const { baseURL } = await provide({ text: 'ok' });
    const result = await callAt(target, baseURL, { apiKey: 'sk-secret\nrest' });
    expect(result.billable).toBe(false);
    expect(result.failure?.message).not.toContain('sk-secret');
  });
});
