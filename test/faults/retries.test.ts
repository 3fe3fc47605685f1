import { describe, expect, it } from 'vitest';
import { EVERY_ROUTE, inTurn, withProviders } from './support.ts';

const ANSWER = { text: 'The answer' };
const allAnswered = EVERY_ROUTE.map(() => ({ status: 'complete', summary: 'The answer' }));

describe('a provider that is busy', () => {
  it.each([429, 529])('is called again after a %i, and no sooner than Retry-After says', async (status) => {
    const arrivals: Record<string, number[]> = {};
    const { fanout } = await withProviders(({ model }) => {
      arrivals[model] = [...(arrivals[model] ?? []), performance.now()];
      return arrivals[model].length === 1 ? { status, headers: { 'retry-after': '1' } } : ANSWER;
    });
    expect(await fanout(EVERY_ROUTE)).toMatchObject({ code: 0, legs: allAnswered });
    const waitsMs = Object.values(arrivals).map(([first = 0, second = 0]) => second - first);
    expect(Math.min(...waitsMs)).toBeGreaterThanOrEqual(990);
  });

  it('fails at once, with the cause, when Retry-After outlasts the timeout', async () => {
    const { fanout, requests } = await withProviders({ status: 429, headers: { 'retry-after': '3600' } });
    const wave = await fanout(['lab/small']);
    expect(wave).toMatchObject({ code: 1, legs: [{ status: 'error', error: expect.stringContaining('429') }] });
    expect(wave.legs[0].remedy).toMatch(/Wait the (1h|60m)/);
    expect(requests).toHaveLength(1);
  });

  it.each(['error', 'close', 'drop'] as const)(
    'is called again when a 200 stream ends in %s, and its first words are dropped',
    async (end) => {
      const { fanout, spendRows } = await withProviders(inTurn({ text: 'Half an', end }, ANSWER));
      expect(await fanout(EVERY_ROUTE)).toMatchObject({ code: 0, legs: allAnswered });
      expect(spendRows()).toHaveLength(2 * EVERY_ROUTE.length);
    },
  );

  it('is given up after AMICUS_LEG_RETRIES, at no cost', async () => {
    const { fanout, requests } = await withProviders({ status: 503 }, { env: { AMICUS_LEG_RETRIES: '1' } });
    const wave = await fanout(['sonnet']);
    expect(wave).toMatchObject({ code: 1, legs: [{ status: 'error', usage: { cost: { amount: 0 } } }] });
    expect(requests).toHaveLength(2);
  });
});

describe('an account that cannot pay', () => {
  const fallbacks = { chains: Object.fromEntries(EVERY_ROUTE.map((model) => [model, ['lab/spare']])) };
  const dailyQuota = [{ violations: [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel' }] }];
  const refusals: Record<string, object> = {
    gpt: { status: 429, body: { error: { code: 'insufficient_quota', message: 'You exceeded your quota' } } },
    gemini: { status: 429, body: { error: { status: 'RESOURCE_EXHAUSTED', message: 'Quota', details: dailyQuota } } },
    claude: { status: 400, body: { error: { type: 'invalid_request_error', message: 'Your credit balance is low' } } },
    qwen: { status: 402 },
    small: { status: 429 },
  };

  it('gets no second call and no fallback, as a rate limit does, and is told the remedy', async () => {
    const { fanout, requestsTo } = await withProviders(
      ({ model }) => Object.entries(refusals).find(([name]) => model.includes(name))?.[1] ?? ANSWER,
      { config: { fallbacks } },
    );
    const wave = await fanout(['gpt', 'gemini', 'sonnet', 'qwen', 'lab/small'], '--fallback');
    const unpaid = { status: 'error', remedy: expect.stringContaining('Add credit') };
    expect(wave).toMatchObject({ code: 2, legs: [unpaid, unpaid, unpaid, unpaid, { model: 'lab/spare' }] });
    expect([...Object.keys(refusals), 'spare'].map((model) => requestsTo(model).length)).toEqual([1, 1, 1, 1, 3, 1]);
  });

  const short = { status: 402, body: { error: { code: 402, message: 'You can only afford 5000 tokens.' } } };

  it('is tried with a lower cap when OpenRouter says that one would pass', async () => {
    const { fanout, requests } = await withProviders(inTurn(short, ANSWER));
    const wave = await fanout(['qwen']);
    expect(wave).toMatchObject({ code: 0, legs: [{ notices: [expect.stringContaining('output cap lowered')] }] });
    expect(requests.map(({ maxOutputTokens }) => maxOutputTokens)).toEqual([32_000, 4500]);
  });

  it('is tried with a lower cap only once', async () => {
    const { fanout, requests } = await withProviders(short);
    expect(await fanout(['qwen'])).toMatchObject({
      code: 1,
      legs: [{ remedy: expect.stringContaining('Add credit') }],
    });
    expect(requests).toHaveLength(2);
  });
});

describe('a provider that goes silent', () => {
  it.each([
    ['keep-alive comments alone', { end: 'keep-alive' }],
    ['one token, then keep-alive comments', { text: 'One', end: 'keep-alive' }],
    ['one token, then nothing', { text: 'One', end: 'hang' }],
  ] as const)('is cut at the silence limit after %s', async (_, reply) => {
    const { fanout } = await withProviders(reply, { env: { AMICUS_NO_OUTPUT_BACKSTOP_MS: '1000' } });
    const silent = { status: 'error', error: expect.stringMatching(/^NO_OUTPUT_BACKSTOP:/) };
    expect(await fanout(EVERY_ROUTE)).toMatchObject({ code: 1, legs: EVERY_ROUTE.map(() => silent) });
  });
});
