// The charts that talk to GitHub, on the simulated clock.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createActor, fromPromise } from 'xstate';
import { githubRequestMachine } from '../../src/machines/github-request.ts';
import { rerunMachine } from '../../src/machines/rerun.ts';
import { START_MS } from '../support/plans.ts';
import { SimulatedTime } from './clock.ts';

async function run(chartOn: (seconds: () => number) => any, input?: object) {
  const clock = new SimulatedTime();
  const seconds = () => (clock.nowMs - START_MS) / 1000;
  const actor = createActor(chartOn(seconds), { clock, input }).start();
  await clock.runUntil(() => actor.getSnapshot().status !== 'active');
  return { end: actor.getSnapshot().value, seconds: seconds() };
}

/** GitHub fails in each of these ways in turn, and then answers. */
async function request(failures: object[], isRepeatable = true) {
  const [sentAt, announced]: number[][] = [[], []];
  const chartOn = (seconds) =>
    githubRequestMachine.provide({
      actors: {
        send: fromPromise(async () => {
          const failure = failures[sentAt.push(seconds()) - 1];
          return failure ? Promise.reject(failure) : new Uint8Array();
        }),
      },
      actions: { announceWait: (_, waitMs) => void announced.push(waitMs / 1000) },
    });
  return { ...(await run(chartOn, { isRepeatable })), sentAt, announced };
}

const limit = (seconds: number) => ({ status: 403, waitMs: seconds * 1000 });

test('a rate limit is waited out three times, twice as long each time, and for five minutes at most', async () => {
  const expected = { end: 'failed', sentAt: [0, 100, 300, 600], announced: [100, 200, 300] };
  expect(await request(Array(9).fill(limit(100)), false)).toMatchObject(expected);
});

test('a lost answer and a server error are tried again twice', async () => {
  expect(await request([{ status: 0 }, { status: 502 }])).toMatchObject({ end: 'answered', sentAt: [0, 0.5, 2.5] });
  expect(await request(Array(3).fill({ status: 502 }))).toMatchObject({ end: 'failed', sentAt: [0, 0.5, 2.5] });
});

test('under any faults a request ends, keeps to each wait, and repeats no POST that may have worked', async () => {
  const fault = fc.constantFrom<any>({ status: 0 }, { status: 500 }, { status: 422 }, limit(0), limit(60), limit(301));
  const property = fc.asyncProperty(fc.array(fault, { maxLength: 8 }), fc.boolean(), async (faults, isRepeatable) => {
    const { end, sentAt } = await request(faults, isRepeatable);
    expect(end).toBe(sentAt.length > faults.length ? 'answered' : 'failed');
    expect(sentAt.length).toBeLessThanOrEqual(6);
    for (const [index, { status, waitMs }] of faults.slice(0, sentAt.length - 1).entries()) {
      if (waitMs === undefined) expect([isRepeatable, status]).toEqual([true, status === 0 ? 0 : 500]);
      else expect(sentAt[index + 1] - sentAt[index]).toBeGreaterThanOrEqual(waitMs / 1000);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test.each([
  ['is started again soon after it fails', 100, 'restarted', 121],
  ['that never ends is given up after about 45 minutes', Infinity, 'timeout', 2731],
])('a review %s', async (_, failsAt, end, seconds) => {
  const chartOn = (now) =>
    rerunMachine.provide({
      actors: {
        readRun: fromPromise(async () => (now() < failsAt ? 'running' : 'failed')),
        restart: fromPromise(async () => true),
      },
    });
  expect(await run(chartOn)).toEqual({ end, seconds });
});
