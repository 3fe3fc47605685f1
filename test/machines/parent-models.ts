// The four charts that have other charts as children.
import { expect } from 'vitest';
import { initialCouncil } from '../../src/domain/council/state.ts';
import { machines } from '../../src/machines/index.ts';
import { councilPlan, legPlan, routeOf } from '../support/plans.ts';
import { endings, type Model } from './walk.ts';

const ABORT = { type: 'stop', cause: 'abort' };
const wavePlan = (waveId: string) => ({ waveId, legs: [1, 2].map((n) => legPlan({ legId: `${waveId}-${n}` })) });
const childDone = (actorId: string, output: unknown) => ({ type: `xstate.done.actor.${actorId}`, actorId, output });
const statuses = (legs) => legs.map((leg) => leg.status).sort();

export const waveModel: Model = {
  machine: machines.wave,
  inputs: [{ plan: wavePlan('w'), nested: true, stop: null }],
  essence: ({ landed, stop }) => [landed, stop],
  events(snapshot) {
    const { plan, landed } = snapshot.context;
    const out = snapshot.matches('running')
      ? plan.legs.filter(({ legId }) => !landed.some((leg) => leg.legId === legId))
      : [];
    return [
      ABORT,
      ...endings(snapshot, 'openWave', [undefined], { fails: true }),
      ...(snapshot.matches('running') ? [{ type: 'launch' }] : []),
      ...out.flatMap(({ legId }) =>
        ['complete', 'error', 'aborted'].map((status) => childDone(legId, { legId, status })),
      ),
      ...endings(snapshot, 'recordWave', [undefined]),
    ];
  },
  check({ after: { status, value, output } }) {
    if (status !== 'done') return;
    expect(output.legs.map((leg) => leg.legId)).toEqual(value === 'dead' ? [] : ['w-1', 'w-2']);
    const complete = statuses(output.legs).filter((legStatus) => legStatus === 'complete').length;
    expect(complete).toBe({ complete: 2, partial: 1 }[value] ?? 0);
  },
};

const [healed, failed, refused] = [
  { status: 'complete' },
  { status: 'error' },
  { status: 'error', stoppedBy: 'ceiling' },
];
const UNIT_ENDS = [
  { legs: [healed, healed], end: 'recovered' },
  { legs: [failed, healed], end: 'partial' },
  { legs: [refused, refused], end: 'skipped' },
  { legs: [failed, refused], end: 'dead' },
  { legs: [], deadReason: 'no room', end: 'dead' },
];

export const retryUnitModel: Model = {
  machine: machines['retry-unit'],
  inputs: [{ plan: wavePlan('w'), stop: null }],
  essence: ({ result }) => result,
  events: (snapshot) => [
    ...[ABORT, { type: 'landed', result: healed }],
    ...endings(
      snapshot,
      'wave',
      UNIT_ENDS.map((end) => ({ deadReason: null, ...end })),
    ),
  ],
  check({ event, after }) {
    expect(after.value).toBe(event.output?.end ?? 'retrying');
  },
};

/** A first wave, a repair once a leg has landed, and two retry units. */
const stagePlan = (status: string) => ({
  waves: ({ legs }) => [wavePlan('first'), ...(legs.length > 0 ? [wavePlan('repair')] : [])],
  retryUnits: () => [wavePlan('unit1'), wavePlan('unit2')],
  conclude: () => ({ status, state: status }),
});
const running = ({ launched, log }) => launched.filter((id) => !log.waves.some(({ waveId }) => waveId === id));

export const stageModel: Model = {
  machine: machines.stage,
  inputs: ['complete', 'partial', 'skipped', 'error'].map((end) => ({
    plan: stagePlan(end),
    stop: null,
    earlierWaves: [],
  })),
  essence: ({ launched, log, stop }) => [launched, log.waves, log.legs.length > 0, stop],
  events: (snapshot) => [
    ABORT,
    ...endings(snapshot, 'openStage', [undefined]),
    ...running(snapshot.context).flatMap((waveId) => [{ type: 'landed', result: {} }, childDone(waveId, { waveId })]),
    ...endings(snapshot, 'recordStage', [undefined]),
  ],
  check({ before, after }) {
    const { launched } = after.context;
    const started = launched.slice(before.context.launched.length);
    expect(new Set(launched).size, 'no wave runs twice').toBe(launched.length);
    if (before.context.stop) expect(started, 'nothing starts after a stop').toEqual([]);
    if (started.some((id) => id.startsWith('unit')))
      expect(running(after.context), 'a unit starts alone').toEqual(started);
    if (after.matches('recording')) expect(running(after.context)).toEqual([]);
    if (after.status === 'done') expect(after.output).toBe(after.value);
    if (after.status === 'done' && !after.context.stop)
      expect(launched.filter((id) => id !== 'repair')).toEqual(['first', 'unit1', 'unit2']);
  },
};

function stageEndings(plan) {
  const tally = { judged: true, findings: [], issues: [], streetCred: [], tierCounts: {}, gate: { blocking: [] } };
  const reviews = plan.bench.map((author, index) => ({
    label: `Review ${'AB'[index]}`,
    seat: author.seat,
    author,
    prose: '',
    findings: [],
  }));
  const calm = { ...initialCouncil(plan), reviews, tally };
  const disputed = {
    ...calm,
    tally: { ...tally, findings: [{ id: 'A1', tier: 'Disputed', raiser: 'a', adjudications: [] }] },
  };
  return [calm, disputed, { ...calm, error: { code: 'COUNCIL_QUORUM' } }];
}

export const councilModel: Model = {
  machine: machines.council,
  inputs: [false, true].map((debate) => ({
    plan: councilPlan({ models: ['a', 'b'] }, { debate, chair: routeOf('boss') }),
    deadlineMs: 1,
    earlierWaves: [],
  })),
  essence: ({ stop, state, run }) => [stop, state.error?.code, run],
  events: (snapshot) => [
    ABORT,
    ...endings(snapshot, 'stage', stageEndings(snapshot.context.state.plan), { fails: true }),
    ...endings(
      snapshot,
      'closeRun',
      ['complete', 'partial', 'aborted', 'error'].map((status) => ({ status })),
    ),
  ],
  check({ before, event, after }) {
    if (before.value === after.value) return;
    if (after.status === 'done') return expect([before.value, after.output.status]).toEqual(['closing', after.value]);
    const halts = before.context.stop === 'abort' || Boolean(event.error ?? event.output.error);
    expect(after.matches('closing'), 'only an abort or an error ends a run early').toBe(
      halts || before.matches('verdict'),
    );
    if (/debate|provisional/.test(after.value)) expect(after.context.state.plan.debate).toBe(true);
  },
};
