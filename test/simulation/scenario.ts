// A random council, and what each of its legs and waves is fated to do.
import fc from 'fast-check';
import { councilPlan, LIMITS, partOf, routeOf } from '../support/plans.ts';

const PRICES = {
  dear: { input: 2e-6, output: 1e-5 },
  cheap: { input: 1e-7, output: 4e-7 },
  free: { input: 0, output: 0 },
};
const price = fc.constantFrom(PRICES.dear, PRICES.dear, PRICES.cheap, PRICES.free, null);
const sometimes = <Value>(value: fc.Arbitrary<Value>) => fc.oneof(fc.constant(null), fc.constant(null), value);

/** Half are so tight that one wave's calls cannot all be paid for at once. */
const ceilingCents = fc.oneof(fc.integer({ min: 4, max: 14 }), fc.integer({ min: 1, max: 80 }));

const interruption = fc.record({
  kind: fc.constantFrom('crash', 'abort'),
  /** How far into the process's work it comes, as a part of an undisturbed run's writes. */
  at: fc.integer({ min: 0, max: 100 }).map((percent) => percent / 100),
});

const calls = fc.integer({ min: 1, max: 3 });
/** What the provider as a whole does, beside the fates of single legs. */
const trouble = fc.oneof(
  { weight: 3, arbitrary: fc.constant(null) },
  fc.record({
    kind: fc.constant('concurrency' as const),
    calls,
    retryAfterMs: fc.constantFrom(undefined, 0, 1000, 20_000),
  }),
  fc.record({ kind: fc.constant('rate' as const), calls, windowMs: fc.constantFrom(1000, 10_000, 60_000) }),
  fc.record({ kind: fc.constant('serial' as const) }),
  fc.record({
    kind: fc.constant('outage' as const),
    startMs: fc.constantFrom(0, 3000, 7000, 12_000),
    lengthMs: fc.constantFrom(400, 5000, 120_000),
    saysHowLong: fc.boolean(),
  }),
);

/** The longer one outlasts every limit of a leg. */
const suspension = fc.record({
  atMs: fc.integer({ min: 0, max: 20_000 }),
  lengthMs: fc.constantFrom(150_000, 3_600_000),
});
const seldom = <Value>(value: fc.Arbitrary<Value>) => fc.oneof({ weight: 6, arbitrary: fc.constant(null) }, value);

export const scenarios = fc.noBias(
  fc.record({
    models: fc.array(fc.constantFrom('a', 'b', 'c', 'd'), { minLength: 2, maxLength: 5 }),
    roles: fc.constantFrom('plain', 'plain', 'critic', 'lenses'),
    prices: fc.record({ a: price, b: price, c: price, d: price, boss: price, spare: price }),
    hasChair: fc.boolean(),
    hasFallback: fc.boolean(),
    debate: fc.boolean(),
    retries: fc.integer({ min: 0, max: 2 }),
    failOn: sometimes(fc.constantFrom('blocker', 'major')),
    maxCost: sometimes(ceilingCents.map((cents) => cents / 100)),
    deadlineMs: fc.oneof(
      { weight: 7, arbitrary: fc.constant(0) },
      { weight: 1, arbitrary: fc.integer({ min: 1, max: 60_000 }) },
    ),
    faultPercent: fc.constantFrom(0, 10, 25, 50),
    replySeed: fc.nat(),
    orderSeed: fc.nat(),
    trouble,
    /** As set in the provider's config entry. */
    concurrency: seldom(calls),
    suspension: seldom(suspension),
    interruptions: fc.array(interruption, { maxLength: 2 }),
  }),
);

/** The same, for a change that is split. A part limit leaves out the last part. */
export const scenariosInParts = fc.noBias(
  fc
    .tuple(scenarios, fc.integer({ min: 2, max: 3 }), fc.constantFrom(false, false, false, true))
    .map(([scenario, parts, hasPartLimit]) => ({
      ...scenario,
      parts,
      hasPartLimit,
      maxCost: scenario.maxCost && scenario.maxCost * parts,
    })),
);

export type Scenario = (typeof scenarios extends fc.Arbitrary<infer Value> ? Value : never) & {
  parts?: number;
  hasPartLimit?: boolean;
};

/** A number from 0 to 1 that depends on its words alone, so that a resumed run meets the same fates. */
export function chance(...words: (string | number)[]) {
  let hash = 0x811c9dc5;
  for (const character of words.join('|')) hash = Math.imul(hash ^ character.charCodeAt(0), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return ((hash ^ (hash >>> 16)) >>> 0) / 2 ** 32;
}

export const pick = <Value>(values: readonly Value[], ...words: (string | number)[]) =>
  values[Math.floor(chance(...words) * values.length)];

const FAULTS = [
  ...['flaky', 'sloppy', 'limited', 'auth', 'dropped', 'no-text'],
  ...['silent', 'endless', 'late', 'deaf', 'worker-dies'],
] as const;

export const HANGS = ['silent', 'late', 'deaf'];

export function fateOfLeg({ replySeed, faultPercent, trouble }: Scenario, legId: string) {
  const fate = chance(replySeed, legId) * 100 < faultPercent ? pick(FAULTS, replySeed, legId, 'fault') : 'sound';
  // A serial server that hangs several times in a row is taken for dead, and the calls behind are given up with it.
  return trouble?.kind === 'serial' && HANGS.includes(fate) ? 'endless' : fate;
}

/** An outage is outlasted only by a leg that is told how long it is, and has a retry to spare. */
export function servesEveryCall({ trouble, retries, faultPercent }: Scenario) {
  return trouble?.kind !== 'outage' || (trouble.saysHowLong && retries > 0 && faultPercent === 0);
}

/** Whether each leg's end follows from its fate alone. */
export function isFated(scenario: Scenario) {
  return scenario.maxCost === null && !scenario.deadlineMs && servesEveryCall(scenario);
}

export function isDeadWave({ replySeed, faultPercent }: Scenario, waveId: string) {
  return chance(replySeed, waveId, 'wave') * 100 < faultPercent / 4;
}

const PROVING = {
  coverage: [{ path: 'a.js', status: 'reviewed', reason: null }],
  reviewedCode: { source: 'revision', commit: 'tip', base: 'base', files: {} },
  proof: {
    ...{ choosesIssues: true, named: [], timeoutMs: 1000 },
    workspace: { root: '/project', directory: '/copy', conventions: { manifests: [], testFiles: [] } },
  },
};

function partsOf({ parts: count, hasPartLimit }: Scenario) {
  if (!count) return {};
  const parts = Array.from({ length: count }, (_, index) => partOf(index + 1));
  const coverage = parts.map(({ paths: [path] }) => ({ path, status: 'reviewed', reason: null }));
  return { parts, coverage, partLimit: hasPartLimit ? count - 1 : undefined };
}

/** Never a scenario that proves, since a task has no proofs. */
export const isTask = ({ replySeed }: Scenario) => replySeed % 4 === 1;

export const isQuick = ({ replySeed }: Scenario) => replySeed % 8 === 2 || replySeed % 16 === 4;

export function planOf(scenario: Scenario) {
  const { models, roles, prices, debate, failOn, retries, maxCost } = scenario;
  const critic = models.find((alias) => models.indexOf(alias) === models.lastIndexOf(alias));
  const seating = {
    models,
    critic: roles === 'critic' ? critic : undefined,
    lenses: roles === 'lenses' ? models.map((_, index) => `view ${index}`) : undefined,
  };
  const route = (alias: string) => ({
    ...routeOf(alias, prices[alias]),
    concurrency: scenario.concurrency ?? undefined,
  });
  const plan = councilPlan(seating, { debate, failOn, limits: { ...LIMITS, retries, maxCost } });
  const fallbacks = scenario.hasFallback ? [route('spare')] : [];
  const bench = plan.bench.map(({ seat }) => ({ seat, route: route(seat.alias), fallbacks }));
  return {
    ...(scenario.replySeed % 4 === 0 && PROVING),
    ...plan,
    ...(isTask(scenario) && { intent: 'task' as const, failOn: null }),
    ...partsOf(scenario),
    bench,
    chair: scenario.hasChair ? route('boss') : null,
    ...(isQuick(scenario) && { quick: true as const, debate: false, chair: null }),
  };
}
