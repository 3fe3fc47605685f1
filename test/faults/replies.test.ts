import { describe, expect, it } from 'vitest';
import { FINDING, review, usualReply } from '../support/council.ts';
import { EVERY_ROUTE, withProviders } from './support.ts';

const BENCH = ['lab/one', 'lab/two', 'lab/odd'];
const NO_RETRIES = { env: { AMICUS_LEG_RETRIES: '0' } };

describe('a reply that is no answer', () => {
  const words = review([{ ...FINDING, claim: 'Words that must not count.' }]);

  it.each([
    ['text that an error follows', { text: words, end: 'error' }, /overload/],
    ['text with no finish reason', { text: words, end: 'close' }, /before the reply was finished/],
    ['reasoning alone', { reasoning: words }, /reasoning but no text/],
    ['a refusal', { text: words, finish: 'refusal' }, /refused/],
  ] as const)('is never a review: %s', async (_, reply, cause) => {
    const { council, requests, box } = await withProviders(
      (request) => (request.model === 'odd' ? reply : usualReply(request)),
      NO_RETRIES,
    );
    const run = await council(BENCH);
    expect(run).toMatchObject({ code: 2, degrades: [{ channel: 'dead-leg', why: expect.stringMatching(cause) }] });
    expect(box.readJson('run/verdict.json').seatsReviewed).toMatchObject({ reviewed: 2, of: 3 });
    expect(requests.map(({ prompt }) => prompt).join() + box.read('run/report.md')).not.toContain('must not count');
  });

  it('is billed when it is reasoning alone', async () => {
    const { fanout } = await withProviders({ reasoning: 'Hmm', finish: 'length', cost: 0.25 });
    const leg = { status: 'error', error: expect.stringContaining('no text'), usage: { cost: { amount: 0.25 } } };
    expect(await fanout(['qwen'])).toMatchObject({ code: 1, legs: [leg] });
  });

  it('ends its own leg, and no other, when it is over 20 MB', async () => {
    const { fanout, requestsTo } = await withProviders(({ model }) =>
      model === 'odd' ? { text: 'x'.repeat(21 * 1024 * 1024), chunks: 400 } : { text: 'Short' },
    );
    const wave = await fanout(['lab/odd', 'lab/one']);
    expect(wave).toMatchObject({ code: 2, legs: [{ error: expect.stringContaining('20 MB') }, { summary: 'Short' }] });
    expect(wave.stdout.length).toBeLessThan(100_000);
    expect(requestsTo('odd')).toHaveLength(1);
  });
});

describe('a reply that reached the output cap', () => {
  it('is kept and marked in a fanout', async () => {
    const { fanout } = await withProviders({ text: 'As far as it got', finish: 'length' });
    const legs = EVERY_ROUTE.map(() => ({ status: 'complete', summary: 'As far as it got', truncated: true }));
    expect(await fanout(EVERY_ROUTE)).toMatchObject({ code: 0, legs });
  });

  it('is kept and noted in a council', async () => {
    const { council, box } = await withProviders((request) => ({
      ...usualReply(request),
      finish: request.model === 'odd' && request.role === 'seat' ? 'length' : 'stop',
    }));
    expect(await council(BENCH)).toMatchObject({ code: 0, degrades: [{ kind: 'info', channel: 'output-truncated' }] });
    expect(box.readJson('run/verdict.json').findings).toHaveLength(3);
  });
});

describe('a local model', () => {
  it('loses its seat, with the cause, when Ollama cut its prompt', async () => {
    const { council, box } = await withProviders((request) => ({
      ...usualReply(request),
      ...(request.model === 'odd' && { usage: { input: 4096, output: 50 } }),
    }));
    box.write('briefing.md', 'const total = price * count;\n'.repeat(2000));
    const loss = { channel: 'dead-leg', why: expect.stringContaining('cut the prompt') };
    expect(await council(['lab/one', 'lab/two', 'ollama/odd'])).toMatchObject({ code: 2, degrades: [loss] });
  });

  it('goes on without tools that it rejects, with a notice', async () => {
    const rejection = { status: 400, body: { error: { message: 'small does not support tools' } } };
    const { fanout } = await withProviders(({ tools }) => (tools.length > 0 ? rejection : { text: 'Done' }));
    const notices = [expect.stringContaining('does not take tools')];
    expect(await fanout(['lab/small'])).toMatchObject({ code: 0, legs: [{ summary: 'Done', notices }] });
  });

  it('goes on without a reply schema that it rejects, with a notice', async () => {
    const rejection = { status: 400, body: { error: { message: 'response_format is not supported' } } };
    const { council } = await withProviders((request) =>
      request.body.response_format ? rejection : usualReply(request),
    );
    expect(await council(BENCH)).toMatchObject({ code: 0, stderr: expect.stringContaining('reply schema') });
  });
});

describe('the cost of a reply', () => {
  it('is never zero for want of usage', async () => {
    const { fanout } = await withProviders({ text: 'Done', usage: null });
    const { legs } = await fanout(['deepseek', 'gpt', 'sonnet', 'gemini']);
    for (const { usage } of legs) expect(usage.cost).toMatchObject({ amount: null, source: 'unknown' });
  });

  it("adds the vendor's charge to OpenRouter's fee for the user's own key", async () => {
    const { fanout } = await withProviders({ text: 'Done', cost: 0.25, upstreamCost: 2 });
    expect((await fanout(['qwen'])).usage.cost).toMatchObject({ amount: 2.25, source: 'reported' });
  });

  it("counts Anthropic's cache reads below its input rate, and its cache writes above", async () => {
    const usages = [{ cacheRead: 10_000 }, { input: 10_000 }, { cacheWrite: 10_000 }];
    const { fanout } = await withProviders(() => ({ text: 'Done', usage: { ...usages.pop(), output: 1 } }));
    const { legs } = await fanout(['sonnet', 'sonnet', 'sonnet']);
    const costOf = (kind: string) => legs.find(({ usage }: any) => usage.tokens[kind] > 0).usage.cost.amount;
    expect(costOf('cacheRead')).toBeGreaterThan(0);
    expect(costOf('cacheRead')).toBeLessThan(costOf('input'));
    expect(costOf('cacheWrite')).toBeGreaterThan(costOf('input'));
  });
});
