import { describe, expect, it } from 'vitest';
import { routeOf } from '../support/plans.ts';
import { ANSWER, answerAfter, type Call, refusal, runWave } from './wave-rig.ts';

const TEN = 'abcdefghij';
const complete = (count: number) => Array(count).fill('complete');
const twoAtOnce = (retryAfter?: number, kind?: 'overload') => (call: Call) =>
  call.others >= 2 ? refusal(retryAfter, kind) : answerAfter(call, 60);

describe('a provider that takes two calls at once', () => {
  it.each([
    ['429 and Retry-After', twoAtOnce(1)],
    ['a bare 429', twoAtOnce()],
    ['Retry-After: 0', twoAtOnce(0)],
    ['503', twoAtOnce(undefined, 'overload')],
  ])('serves ten legs with no retry, no timeout and no idle place, when it answers with %s', async (_, script) => {
    const wave = await runWave(TEN, script, { limits: { timeoutMs: 70_000, silenceMs: 70_000 } });
    expect(wave.ends).toEqual(complete(10));
    expect(wave.seconds).toBeLessThan(5 * 60 + 2);
    expect(wave.refused.length).toBeLessThanOrEqual(8 + 14);
    expect(wave.events.filter(({ event }) => event === 'leg-backoff')).toEqual([]);
  });

  it.each([0.3, 1, 3])('loses little time to learning the limit when a call takes %d s', async (seconds) => {
    const script = (call: Call) => (call.others >= 2 ? refusal(1) : answerAfter(call, seconds));
    const wave = await runWave('abcdefghijklmnopqrst', script);
    expect(wave.seconds).toBeLessThanOrEqual(10 * seconds + 1.5);
  });

  it('is never refused with `concurrency` set, and has no lines of its own in the events', async () => {
    const wave = await runWave(TEN, twoAtOnce(1), { route: { concurrency: 2 } });
    expect([wave.ends, wave.refused, wave.seconds]).toEqual([complete(10), [], 300]);
    expect(wave.calls.map(({ model }) => model).join('')).toBe(TEN);
    expect(wave.events.filter(({ event }) => event === 'leg-queued')).toHaveLength(8);
    expect(wave.events.filter(({ machine }) => machine === 'admission')).toEqual([]);
  });

  it('has the limit that was learned in the events, which still end with the wave', async () => {
    const { events } = await runWave(TEN, twoAtOnce(1));
    const limited = events.filter(({ event }) => event === 'admission-limited');
    expect(limited.at(-1)).toMatchObject({ provider: 'lab', limit: 2 });
    expect(events.slice(-2).map(({ event }) => event)).toEqual(['admission-terminal', 'wave-terminal']);
  });

  it('is given more calls again once it takes them, also when they are too short for the timer', async () => {
    const script = (call: Call) => (call.at === 0 && call.others >= 2 ? refusal(0) : answerAfter(call, 0.1));
    const { calls } = await runWave('abcdefghijklmnopqrstuvwxyz', script);
    expect(Math.max(...calls.map((call) => (call.at > 0 ? call.others + 1 : 0)))).toBeGreaterThanOrEqual(8);
  });

  it('is given fewer calls when its limit shrinks', async () => {
    const script = (call: Call) => (call.others >= (call.at < 5 ? 6 : 2) ? refusal(1) : answerAfter(call, 20));
    const wave = await runWave('abcdefghijklmnopqrst', script);
    expect(wave.ends).toEqual(complete(20));
    expect(wave.events.findLast(({ event }) => event === 'admission-limited').limit).toBe(2);
  });

  it('still has its legs cut at the deadline, those that wait too', async () => {
    const wave = await runWave('abcde', twoAtOnce(1), { deadline: 70 });
    expect([wave.ends.sort(), wave.seconds]).toEqual([
      ['complete', 'complete', 'deadline', 'deadline', 'deadline'],
      70,
    ]);
  });

  it('leaves a leg the rest of its timeout, and no more, after a wait', async () => {
    const script = (call: Call) => {
      if (call.model === 'a') return answerAfter(call, 50);
      return call.at === 0 ? call.wait(20).then(() => refusal(1)) : answerAfter(call, 1000);
    };
    const wave = await runWave('ab', script, { limits: { timeoutMs: 60_000 } });
    expect([wave.ends, wave.seconds]).toEqual([['complete', 'timeout'], 21 + 40]);
  });
});

it('a leg that waits for its turn holds no money', async () => {
  const priced = { route: { concurrency: 1, price: { input: 0, output: 1e-4 } }, limits: { maxCost: 1.3 } };
  const { calls } = await runWave('abc', (call) => answerAfter(call, 1), priced);
  // Had the second leg reserved beside the first, $0.50 would have been left for it, which is 5,000 tokens.
  expect(calls.map(({ cap }) => cap)).toEqual([8000, 8000, 8000]);
});

it('a leg that waits for the money of another does not run down its timeout', async () => {
  const priced = { route: { price: { input: 0, output: 1e-4 } }, limits: { maxCost: 1, timeoutMs: 60_000 } };
  expect(await runWave('ab', (call) => answerAfter(call, 50), priced)).toMatchObject({
    ends: complete(2),
    seconds: 100,
  });
});

it('a leg that the ceiling refuses passes its turn on', async () => {
  const priced = { route: { concurrency: 1, price: { input: 0, output: 1e-4 } }, limits: { maxCost: 0.1 } };
  expect((await runWave('ab', () => ANSWER, priced)).ends).toEqual(['ceiling', 'ceiling']);
});

it('one passing refusal does not make its leg wait for the long calls of the others', async () => {
  const script = (call: Call) => (call.model === 'c' && call.at === 0 ? refusal(2) : answerAfter(call, 90));
  const wave = await runWave('abc', script);
  expect([wave.ends, wave.calls.at(-1).at]).toEqual([complete(3), 2.01]);
});

it('Retry-After holds back the twins of a refused leg, and not other models', async () => {
  const script = (call: Call) => (call.model === 'a' && call.at === 0 ? refusal(30) : answerAfter(call, 5));
  const { calls } = await runWave('abac', script, { route: { concurrency: 2 } });
  expect(calls.map(({ model, at }) => `${model} ${at < 30 ? 'early' : 'late'}`)).toEqual([
    ...['a early', 'b early', 'c early', 'a late', 'a late'],
  ]);
});

it('a limit on the rate pauses every call until Retry-After is over', async () => {
  const used = new Map<number, number>();
  const script = (call: Call) => {
    const minute = Math.floor(call.at / 60);
    used.set(minute, (used.get(minute) ?? 0) + 1);
    return used.get(minute) > 2 ? refusal(60 * (minute + 1) - call.at) : answerAfter(call, 1);
  };
  const wave = await runWave(TEN, script, { route: { concurrency: 1 } });
  expect([wave.ends, wave.refused.length]).toEqual([complete(10), 4]);
  expect(wave.seconds).toBeLessThan(4 * 60 + 3);
});

describe('refusals that our own calls do not explain', () => {
  it('cost each leg its retries, all at the same time, when the provider refuses everything', async () => {
    const wave = await runWave(TEN, () => refusal(10), { limits: { retries: 2 } });
    expect([wave.ends, wave.calls.length]).toEqual([Array(10).fill('error'), 30]);
    expect(wave.seconds).toBeLessThan(22);
  });

  it('end the wave soon when the provider refuses everything from some call on', async () => {
    const script = (call: Call) => (call.at === 0 ? answerAfter(call, 1) : refusal(10));
    const wave = await runWave(TEN, script, { route: { concurrency: 1 }, limits: { retries: 1 } });
    expect(wave.ends).toEqual(['complete', ...Array(9).fill('error')]);
    expect(wave.seconds).toBeLessThan(40);
  });

  it('teach no limit, so that all legs go together when an outage is over', async () => {
    const script = (call: Call) => (call.at < 5 ? refusal(5, 'overload') : answerAfter(call, 60));
    const wave = await runWave(TEN, script, { limits: { retries: 1 } });
    expect(wave.ends).toEqual(complete(10));
    expect(wave.seconds).toBeLessThan(66);
  });

  it('move a model that is always refused to its fallback, with few calls and the limit left wide', async () => {
    const script = (call: Call) =>
      call.model === 'a' ? refusal(0) : answerAfter(call, 10 + 15 * Math.max(0, 'bcdef'.indexOf(call.model)));
    const wave = await runWave('abcdef', script, { leg: { fallbacks: [routeOf('spare')] } });
    expect([wave.ends, wave.results[0].model]).toEqual([complete(6), 'lab/spare']);
    expect(wave.refused.length).toBeLessThan(20);
    expect(Math.min(...wave.events.flatMap(({ limit }) => limit ?? []))).toBe(5);
  });

  it("do not count against a leg's fallback, whose own first refusal may be excused", async () => {
    const replies = [ANSWER, refusal(1), refusal(1), refusal(1), ANSWER];
    const wave = await runWave('ab', () => replies.shift(), {
      route: { concurrency: 1 },
      leg: { fallbacks: [routeOf('c')] },
    });
    expect([wave.ends, wave.calls.map(({ model }) => model).join('')]).toEqual([complete(2), 'abbcc']);
  });

  it('include one that came in a stream that may be billed', async () => {
    const broken = { ...refusal(1, 'overload'), billable: true };
    const wave = await runWave('ab', (call) => (call.model === 'a' ? broken : answerAfter(call, 5)));
    expect([wave.ends, wave.calls.length]).toEqual([['error', 'complete'], 2]);
  });
});

describe('a local server that works on one call at a time', () => {
  const local = { route: { gateway: 'local' as const }, limits: { silenceMs: 30_000, timeoutMs: 100_000 } };
  const stream = async (call: Call) => {
    for (let second = 0; second < 80; second += 20) await call.wait(20).then(call.say);
    return ANSWER;
  };
  /** Takes the calls in the order given, each once the one before it has ended or been cut. */
  const inOrder = (starts: Record<string, number>, work: (call: Call) => Promise<object>) => (call: Call) =>
    call.wait(starts[call.model]).then(() => work(call));

  it.each([
    ['as they were sent', { a: 0, b: 80, c: 160 }],
    ['in another order', { c: 0, b: 80, a: 160 }],
  ])('loses no leg to the silence limit or the timeout when it takes them %s', async (_, starts) => {
    const wave = await runWave('abc', inOrder(starts, stream), local);
    expect([wave.ends, wave.seconds]).toEqual([complete(3), 240]);
    expect(wave.events.filter(({ event }) => event === 'leg-calling')).toHaveLength(3);
  });

  it('starts the timeout of a call again when its turn comes', async () => {
    const script = (call: Call) => (call.model === 'a' ? stream(call) : answerAfter(call, 9999));
    const wave = await runWave('ab', script, { ...local, limits: { silenceMs: 0, timeoutMs: 100_000 } });
    expect([wave.ends, wave.seconds]).toEqual([['complete', 'timeout'], 180]);
  });

  it('has no call wait behind one that is not yet sent, and that waits for its money', async () => {
    const [dear, cheap] = [1e-4, 1e-5].map((output) => ({ input: 0, output }));
    const wholeCap = { ...ANSWER, tokens: { ...ANSWER.tokens, output: 8000 } };
    const script = (call: Call) => (call.model === 'a' ? call.wait(5).then(() => wholeCap) : answerAfter(call, 9999));
    const limits = { ...local.limits, maxCost: 0.85 };
    const wave = await runWave('abc', script, { ...local, limits, prices: { a: dear, b: dear, c: cheap } });
    expect([wave.ends, wave.seconds]).toEqual([['complete', 'ceiling', 'silence'], 35]);
  });

  it('loses only the calls that hang', async () => {
    const wave = await runWave('abc', inOrder({ a: 9999, b: 9999, c: 60 }, stream), local);
    expect(wave.ends).toEqual(['silence', 'silence', 'complete']);
  });

  it('is given up after three silence limits when every call hangs, and a hosted provider after one', async () => {
    const hang = (call: Call) => answerAfter(call, 9999);
    const waves = [await runWave(TEN, hang, local), await runWave(TEN, hang, { limits: local.limits })];
    expect(waves.map(({ ends, seconds }) => [new Set(ends), seconds])).toEqual([
      [new Set(['silence']), 90],
      [new Set(['silence']), 30],
    ]);
  });
});
