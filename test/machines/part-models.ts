// The charts of a change that is reviewed in parts.
import { expect } from 'vitest';
import { estimatePlan } from '../../src/domain/council/estimate.ts';
import { planOfPart } from '../../src/domain/council/parts/part.ts';
import { initialCouncil } from '../../src/domain/council/state.ts';
import { machines } from '../../src/machines/index.ts';
import { councilPlan, LIMITS, partOf, routeOf } from '../support/plans.ts';
import { ABORT, childDone, stageEndings } from './parent-models.ts';
import { endings, type Model } from './walk.ts';

const PLAN = councilPlan({ models: ['a', 'b'] }, { parts: [1, 2, 3].map(partOf) });
const read = (model: string) => ({ model, role: 'seat', status: 'complete', conformance: 'clean' });

function partEndings(plan) {
  const evidence = { runStats: [read('a'), read('b')], rankings: [{ judge: 'a' }, { judge: 'b' }] };
  const states = stageEndings(plan).map((state) => ({ ...state, ...evidence }));
  return [...states, { ...states[0], runStats: [read('a')] }, { ...states[0], rankings: [{ judge: 'a' }] }];
}

export const partModel: Model = {
  machine: machines.part,
  inputs: [false, true].map((debate) => ({
    state: initialCouncil(planOfPart({ ...PLAN, debate }, partOf(2))),
    stop: null,
    earlierWaves: [],
  })),
  essence: ({ stop, state }) => [stop, state.error?.code, state.runStats.length, state.rankings.length],
  events: (snapshot) => [
    ABORT,
    ...endings(snapshot, 'stage', partEndings(snapshot.context.state.plan), { fails: true }),
    ...endings(snapshot, 'closePart', [0.5]),
  ],
  check({ before, event, after }) {
    if (before.value === after.value) return;
    if (before.context.stop || event.error || event.output.error) expect(after.value).toMatch(/closing|reviewed/);
    if (/debate|provisional/.test(after.value)) expect(after.context.state.plan.debate).toBe(true);
    const waves = after.children.stage?.options.input.plan.waves ?? [];
    for (const { waveId } of waves) expect(waveId).toMatch(/^r-part2-/);
    if (after.status !== 'done') return;
    const { state, reason, spentUsd } = after.output;
    const hasEvidence = state.runStats.length === 2 && state.rankings.length === 2;
    expect([after.value, reason === undefined, spentUsd]).toEqual([
      hasEvidence ? 'reviewed' : 'unreviewed',
      hasEvidence,
      0.5,
    ]);
  },
};

const priced = {
  ...PLAN,
  bench: PLAN.bench.map((member) => ({ ...member, route: routeOf(member.seat.id, { input: 1e-6, output: 1e-5 }) })),
};
const { total, chair } = estimatePlan(priced, [partOf(1)]);
const PART_USD = total - chair;
const paysForTwo = { ...priced, limits: { ...LIMITS, maxCost: 2.5 * PART_USD + chair } };

/** Each input, with the parts that it reviews if it is not stopped. */
const RUNS = [
  { plan: PLAN, all: [1, 2, 3] },
  { plan: { ...PLAN, partLimit: 2 }, all: [1, 2] },
  { plan: paysForTwo, all: [1, 2] },
  { plan: paysForTwo, earlierWaves: ['r-part1-s1', 'r-part3-s1'], all: [1, 3] },
  { plan: PLAN, earlierWaves: ['r-part1-s1', 'r-ch1'], isPastParts: true, all: [1] },
];

export const partsModel: Model = {
  machine: machines.parts,
  inputs: RUNS.map(({ plan, ...rest }) => ({
    ...{ state: initialCouncil(plan), stop: null, earlierWaves: [], spentUsd: 0, isPastParts: false },
    ...rest,
  })),
  essence: ({ started, running, stop }) => [started, running, stop],
  events(snapshot) {
    const { plan, running, ended, state } = snapshot.context;
    const outputOf = (number: number) => ({
      state: initialCouncil(planOfPart(plan, partOf(number))),
      spentUsd: (ended.length + 1) * PART_USD,
    });
    return [
      ABORT,
      ...running.map((number) => childDone(`part${number}`, outputOf(number))),
      ...endings(snapshot, 'stage', [state]),
    ];
  },
  check({ before, after }) {
    const { started, ended, running, stop, all, earlierWaves } = after.context;
    if (before.context.stop) expect(started, 'no part begins after a stop').toEqual(before.context.started);
    if (after.matches('running')) return;
    expect([running, ended.length]).toEqual([[], started.length]);
    if (!stop || earlierWaves.length > 0) expect(started.toSorted()).toEqual(all);
  },
};
