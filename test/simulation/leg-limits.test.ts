// The model-based walk injects timer events, so only a clock can show when a limit starts, stops and starts again.
import { describe, expect, it } from 'vitest';
import { NO_TOKENS } from '../../src/domain/usage.ts';
import { routeOf } from '../support/plans.ts';
import { ANSWER, answerAfter, type Call, refusal, runWave } from './wave-rig.ts';

const limits = { silenceMs: 10_000, timeoutMs: 60_000 };
const DROPPED = { failure: { class: 'connection' as const, message: 'dropped' } };

/** Sends output every 9 seconds, `times` times, and answers after a further `thenSilent` seconds. */
const talks = (times: number, thenSilent: number) => async (call: Call) => {
  for (let time = 0; time < times; time++) await call.wait(9).then(call.say);
  return answerAfter(call, thenSilent);
};

it.each([
  ['output starts the silence limit again', talks(5, 9), 'complete', 54],
  ['silence is counted from the last output', talks(3, 11), 'silence', 37],
  ['output does not put off the timeout', talks(9, 0), 'timeout', 60],
])('%s', async (_, script, end, seconds) => {
  expect(await runWave('a', script, { limits })).toMatchObject({ ends: [end], seconds });
});

it('a leg backs off only if the wait fits in what is left of its timeout, and always if it has none', async () => {
  const script = (call: Call) => (call.at === 0 ? call.wait(8).then(() => refusal(55)) : ANSWER);
  const run = (timeoutMs: number) => runWave('a', script, { limits: { timeoutMs, retries: 1 } });
  expect(await run(60_000)).toMatchObject({ ends: ['error'], seconds: 8 });
  for (const timeoutMs of [70_000, 0]) expect((await run(timeoutMs)).ends).toEqual(['complete']);
});

it('each backoff is twice the one before it', async () => {
  const { events } = await runWave('a', () => DROPPED, { limits: { retries: 3 } });
  expect(events.flatMap(({ delayMs }) => delayMs ?? [])).toEqual([500, 1000, 2000]);
});

it('a leg has all its retries again after a call that succeeds', async () => {
  const usesTool = { ...ANSWER, parts: [{ type: 'tool-call' as const, id: '1', name: 'none', input: {} }] };
  const replies = [DROPPED, usesTool, DROPPED, ANSWER];
  expect((await runWave('a', () => replies.shift(), { limits: { retries: 1 } })).ends).toEqual(['complete']);
});

it('a fallback has retries of its own', async () => {
  const replies = [refusal(), refusal(), DROPPED, ANSWER];
  const wave = await runWave('a', () => replies.shift(), {
    limits: { retries: 1 },
    leg: { fallbacks: [routeOf('b')] },
  });
  expect([wave.ends, wave.calls.map(({ model }) => model).join('')]).toEqual([['complete'], 'aabb']);
});

describe('a suspension', () => {
  const suspension = { at: 2, length: 3600 };

  it.each([2, 9.5])('at second %d does not lose an answer that arrived during it', async (at) => {
    const wave = await runWave('a', (call) => answerAfter(call, 9.9), { limits, suspension: { ...suspension, at } });
    expect([wave.ends, wave.calls.length]).toEqual([['complete'], 1]);
  });

  it('does not count, also when it ends before the limit would have', async () => {
    const wave = await runWave('a', (call) => answerAfter(call, 14), { limits, suspension: { at: 2, length: 7 } });
    expect(wave.ends).toEqual(['complete']);
  });

  it('leaves a silent model the rest of its limit, and no more', async () => {
    const wave = await runWave('a', (call) => answerAfter(call, 9999), { limits, suspension });
    expect(wave.ends).toEqual(['silence']);
    expect(Math.abs(wave.seconds - 3610)).toBeLessThanOrEqual(1);
  });

  it('leaves time to call again when it has cost the connection', async () => {
    const script = (call: Call) => (call.at === 0 ? call.wait(5).then(() => DROPPED) : ANSWER);
    expect((await runWave('a', script, { limits: { ...limits, retries: 1 }, suspension })).ends).toEqual(['complete']);
  });
});

describe('a reasoning model that needs 7,000 tokens', () => {
  const thinker = ({ cap }: Call) => {
    const tokens = { ...NO_TOKENS, output: Math.min(cap, 7000) };
    return cap >= 7000
      ? { ...ANSWER, tokens }
      : { failure: { class: 'no-text' as const, message: '' }, truncated: true, tokens };
  };
  const under = (maxCost: number, outputBudget = 8000) =>
    runWave('a', thinker, {
      route: { price: { input: 0, output: 1e-4 } },
      leg: { budgetShare: 0.25 },
      limits: { maxCost, outputBudget, retries: 2 },
    });
  const caps = ({ calls }) => calls.map(({ cap }) => cap);

  it('gets its whole cap after a cut one was too small, if the ceiling has room', async () => {
    const wave = await under(2);
    expect([wave.ends, caps(wave)]).toEqual([['complete'], [5000, 8000]]);
  });

  it('is otherwise not called again, and is told a ceiling that does', async () => {
    const wave = await under(1);
    expect([wave.ends, caps(wave)]).toEqual([['ceiling'], [4000]]);
    const [{ reason, remedy, ceilingNeededUsd }] = wave.results;
    expect([reason, remedy]).toEqual([
      expect.stringContaining('the $1.00 ceiling'),
      expect.stringContaining('--max-cost 3.6'),
    ]);
    expect(caps(await under(ceilingNeededUsd))).toEqual([8000]);
  });

  it('does not blame the ceiling for a cap that outputBudget set', async () => {
    const wave = await under(9, 5000);
    expect([wave.ends, caps(wave)]).toEqual([['error'], [5000]]);
  });
});
