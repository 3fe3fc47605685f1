// One wave of real legs on the simulated clock, against models that a test scripts call by call.
import { AwakeClock } from '../../src/actors/awake-clock.ts';
import { drive } from '../../src/actors/drive.ts';
import { wireWave } from '../../src/actors/effects/wave.ts';
import { RunContext } from '../../src/actors/run-context.ts';
import type { CallOutcome } from '../../src/domain/leg/call.ts';
import type { LegPlan } from '../../src/domain/leg/plan.ts';
import { NO_TOKENS } from '../../src/domain/usage.ts';
import { LIMITS, legPlan, routeOf, START_MS } from '../support/plans.ts';
import { SimulatedTime } from './clock.ts';

export interface Call {
  model: string;
  /** Seconds since the wave began. */
  at: number;
  cap: number;
  /** How many other calls the provider is working on. */
  others: number;
  /** Waits this many seconds. It never ends if the call is cut meanwhile. */
  wait(seconds: number): Promise<void>;
  say(): void;
  outcome?: Partial<CallOutcome>;
}

type Script = (call: Call) => Partial<CallOutcome> | Promise<Partial<CallOutcome>>;

export const ANSWER = { parts: [{ type: 'text' as const, text: 'Done.' }], tokens: { ...NO_TOKENS, output: 100 } };

export const refusal = (retryAfter?: number, kind: 'rate-limit' | 'overload' = 'rate-limit') => ({
  failure: { class: kind, message: 'Too many', retryAfterMs: retryAfter === undefined ? undefined : retryAfter * 1000 },
  billable: false,
});

export const answerAfter = (call: Call, seconds: number) => call.wait(seconds).then(() => ANSWER);

interface Setting {
  limits?: Partial<LegPlan['limits']>;
  route?: Partial<LegPlan['route']>;
  /** By model, where they differ. */
  prices?: Record<string, LegPlan['route']['price']>;
  leg?: Partial<LegPlan>;
  /** In seconds. */
  suspension?: { at: number; length: number };
  deadline?: number;
}

/** `models` has one letter for each leg. A reply that is not a promise comes after 10 ms, and takes no place. */
export async function runWave(models: string, script: Script, setting: Setting = {}) {
  const time = new SimulatedTime();
  const clock = new AwakeClock(time, () => time.nowMs, 1000);
  const seconds = () => (time.nowMs - START_MS) / 1000;
  const calls: Call[] = [];
  const working = new Set<Call>();
  const events = [];

  async function callModel({ route, maxOutputTokens }, { signal, onOutput }) {
    const call: Call = {
      ...{ model: route.modelInput, at: seconds(), cap: maxOutputTokens, others: working.size },
      wait: (length) => new Promise((done) => time.outside(() => signal.aborted || done(), length * 1000)),
      say: () => onOutput({ kind: 'text', text: '.' }),
    };
    calls.push(call);
    const reply = script(call);
    if (reply instanceof Promise) working.add(call);
    const cut = new Promise((done) => signal.addEventListener('abort', () => done({ failure: { class: 'cut' } })));
    call.outcome = await Promise.race([cut, reply instanceof Promise ? reply : call.wait(0.01).then(() => reply)]);
    working.delete(call);
    const nothing = { parts: [], failure: null, truncated: false, billable: true, tokens: null, notices: [] };
    return { ...nothing, reportedCost: null, ttftMs: null, ...call.outcome };
  }

  const ignored = new Proxy({}, { get: () => async () => {} });
  const world = {
    ...{ clock, nowMs: () => time.nowMs, awakeMs: () => clock.awakeMs(), random: () => 0.5, owner: { pid: 1 } },
    ...{ executor: { call: callModel, release: async () => {} }, ledgers: ignored, store: ignored },
  };
  const limits = { ...LIMITS, retries: 0, ...setting.limits };
  const legs = [...models].map((alias, index) => {
    const route = { ...routeOf(alias, setting.prices?.[alias]), gateway: 'direct' as const, ...setting.route };
    return legPlan({ legId: `w-${index + 1}`, route, limits, ...setting.leg });
  });
  const run = new RunContext(world as any, { id: 'w', briefing: '', maxCost: limits.maxCost } as any);
  const input = { plan: { waveId: 'w', legs, replay: { phase: 0 } }, nested: false, stop: null };
  const { actor, done } = drive(run, wireWave(run, {}), input, { onEvent: (event) => events.push(event) });
  const { suspension, deadline } = setting;
  if (suspension) time.setTimeout(() => time.suspend(suspension.length * 1000), suspension.at * 1000);
  if (deadline) time.setTimeout(() => actor.send({ type: 'stop', cause: 'deadline' }), deadline * 1000);
  await time.runUntil(() => actor.getSnapshot().status !== 'active');
  if (actor.getSnapshot().status === 'active') throw new Error('The wave is stuck.');
  const results = (await done).legs;
  return {
    ...{ calls, events, results, seconds: seconds() },
    ends: results.map((leg) => leg.stoppedBy ?? leg.status),
    refused: calls.filter((call) => call.outcome?.billable === false),
  };
}
