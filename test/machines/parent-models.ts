// The charts that have other charts as children.
import { expect } from 'vitest';
import { readReply } from '../../src/domain/council/repair.ts';
import { initialCouncil } from '../../src/domain/council/state.ts';
import { machines } from '../../src/machines/index.ts';
import { councilPlan, legPlan, partOf, routeOf } from '../support/plans.ts';
import { endings, type Model } from './walk.ts';

export const ABORT = { type: 'stop', cause: 'abort' };
const wavePlan = (waveId: string) => ({ waveId, legs: [1, 2].map((n) => legPlan({ legId: `${waveId}-${n}` })) });
export const childDone = (actorId: string, output: unknown) => ({
  type: `xstate.done.actor.${actorId}`,
  actorId,
  output,
});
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
  { status: 'error', calls: [] },
  { status: 'error', stoppedBy: 'ceiling', calls: [] },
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
  essence: ({ result, stop }) => [result, stop],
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

const answer = (text: string) => ({ legs: [{ status: 'complete', text, calls: [] }], deadReason: null });
const NO_ANSWERS = [[failed], [refused], []].map((legs) => ({ legs, deadReason: legs.length > 0 ? null : 'no room' }));
const waveInHand = (snapshot) => snapshot.children.wave?.options.input.plan.waveId;

/** A reply is a set of letters, and is good enough once it has both "a" and "b". */
function letterRepair() {
  const plan = councilPlan({ models: ['a', 'b'] });
  const rules = {
    ...{ plan, speaker: plan.bench[0], name: 'p1', limit: 2, shape: '', terms: { replay: { phase: 0 } } },
    read: (letters: string) => ({ ok: true, letters }),
    problems: ({ letters }) => (/a/.test(letters) && /b/.test(letters) ? [] : [{ code: 'FEW', detail: letters }]),
    combine: (held, next) => ({ ok: true, letters: held.letters + next.letters }),
  };
  const legs = [{ waveId: 'w', seat: rules.speaker.seat, status: 'complete', text: '-' }];
  return readReply({ legs, waves: [], repairs: [] }, 'w', rules).due;
}

export const repairModel: Model = {
  machine: machines.repair,
  inputs: [[], ['r-p1a2']].map((earlierWaves) => ({ repair: letterRepair(), stop: null, earlierWaves })),
  essence: ({ repair, stop }) => [repair.attempts, stop],
  events: (snapshot) => [
    ...[ABORT, { type: 'landed', result: healed }],
    ...endings(snapshot, 'wave', [answer('a'), answer('b'), answer('ab'), ...NO_ANSWERS]),
  ],
  check({ before, event, after }) {
    if (!event.output) return expect(after.value).toBe('asking');
    const { repair, stop, earlierWaves } = after.context;
    const letters = repair.repairs.map((leg) => leg.text ?? '').join('');
    expect(repair.reading.letters, 'each answer is combined with those before').toBe(`-${letters}`);
    const mayGoOn = !stop || earlierWaves.length > 0;
    const unfinished = repair.attempts.length === 2 ? 'unrepaired' : mayGoOn ? 'asking' : 'stopped';
    const end = /a.*b|b.*a/.test(letters) ? 'repaired' : event.output.legs[0] === refused ? 'stopped' : unfinished;
    expect(after.value).toBe(end);
    if (end === 'asking') expect([waveInHand(before), waveInHand(after)]).toEqual(['r-p1a1', 'r-p1a2']);
  },
};

const chairPlan = (second: boolean, deputy: boolean) => ({
  firstTry: wavePlan('first'),
  secondTry: () => (second ? wavePlan('second') : undefined),
  deputy: () => (deputy ? wavePlan('deputy') : undefined),
  hasVerdict: (reply: string) => reply === 'verdict',
  verdictLine: ({ waveId }) => wavePlan(`line for ${waveId}`),
});

export const chairModel: Model = {
  machine: machines.chair,
  inputs: [
    ...[chairPlan(true, true), chairPlan(true, false), chairPlan(false, true), chairPlan(false, false)].map((plan) => ({
      plan,
      earlierWaves: [],
    })),
    { plan: chairPlan(true, true), earlierWaves: ['second', 'line for second'] },
  ].map((input) => ({ ...input, stop: null })),
  essence: ({ steps, stop }) => [steps, stop],
  events: (snapshot) => [
    ...[ABORT, { type: 'landed', result: healed }],
    ...endings(snapshot, 'wave', [answer('verdict'), answer('prose'), ...NO_ANSWERS]),
  ],
  check({ before, event, after }) {
    if (!event.output) return expect(after.value).toBe(before.value);
    const { plan, stop, earlierWaves } = after.context;
    const [leg] = event.output.legs;
    const done = waveInHand(before);
    const tries = ['first', plan.secondTry() && 'second', plan.deputy() && 'deputy'];
    const firstAllowed = (ids: string[]) => ids.find((id) => id && (!stop || earlierWaves.includes(id)));
    const outcome = waveInHand(after) ?? after.value;
    if (leg?.text === 'verdict') expect(outcome).toBe('decided');
    else if (done.startsWith('line')) expect(outcome).toBe('undecided');
    else if (leg?.text) expect(outcome).toBe(firstAllowed([`line for ${done}`]) ?? 'undecided');
    else if (leg === refused) expect(outcome).toBe('stopped');
    else expect(outcome).toBe(firstAllowed(tries.slice(tries.indexOf(done) + 1)) ?? 'failed');
    if (after.status === 'done') expect(after.output).toEqual([...before.context.steps, event.output]);
  },
};

const REPAIR = letterRepair();

/** A first wave, a repair once a leg has landed, and two retry units. */
const stagePlan = (status: string) => ({
  waves: [wavePlan('first')],
  repairs: ({ legs }) => (legs.length > 0 ? [REPAIR] : []),
  retryUnits: () => [wavePlan('unit1'), wavePlan('unit2')],
  conclude: () => ({ status, state: status }),
});
const running = ({ launched, ended }) => launched.filter((id) => !ended.includes(id));
const outputOf = (id: string) =>
  ({ [REPAIR.id]: REPAIR, chair: [{ waveId: 'ch1' }], proof: { end: 'reproduced', waves: [{ waveId: 'pf1t1' }] } })[
    id
  ] ?? { waveId: id };

export const stageModel: Model = {
  machine: machines.stage,
  inputs: [
    ...['complete', 'partial', 'skipped', 'error'].map((end) => ({ plan: stagePlan(end), earlierWaves: [] })),
    { plan: stagePlan('complete'), earlierWaves: ['first', 'unit2'] },
    { plan: { ...stagePlan('complete'), waves: [], chair: { firstTry: wavePlan('ch1') } }, earlierWaves: [] },
    {
      plan: { ...stagePlan('complete'), waves: [], proofs: [{ id: 'proof', ask: () => wavePlan('pf1t1') }] },
      earlierWaves: [],
    },
  ].map((input) => ({ ...input, stop: null })),
  essence: ({ launched, ended, log, stop }) => [launched, ended, log.legs.length > 0, stop],
  events: (snapshot) => [
    ABORT,
    ...endings(snapshot, 'openStage', [undefined]),
    ...running(snapshot.context).flatMap((id) => [{ type: 'landed', result: {} }, childDone(id, outputOf(id))]),
    ...endings(snapshot, 'recordStage', [undefined]),
  ],
  check({ before, after }) {
    const { launched, plan, earlierWaves, log } = after.context;
    const started = launched.slice(before.context.launched.length);
    expect(new Set(launched).size, 'no child runs twice').toBe(launched.length);
    if (before.context.stop)
      expect(earlierWaves, 'nothing new starts after a stop').toEqual(expect.arrayContaining(started));
    if (started.some((id) => id.startsWith('unit')))
      expect(running(after.context), 'a unit starts alone').toEqual(started);
    if (after.matches('recording')) expect(running(after.context)).toEqual([]);
    if (after.status !== 'done') return;
    expect(after.output).toBe(after.value);
    expect(launched, 'waves from before a resume run even after a stop').toEqual(expect.arrayContaining(earlierWaves));
    expect(log.repairs).toEqual(launched.includes(REPAIR.id) ? [REPAIR] : []);
    if (!after.context.stop)
      expect(log.waves.map(({ waveId }) => waveId)).toEqual([
        plan.chair ? 'ch1' : plan.proofs ? 'pf1t1' : 'first',
        'unit1',
        'unit2',
      ]);
  },
};

export function stageEndings(plan) {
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
  inputs: [
    ...[{}, { debate: true }, { parts: [partOf(1), partOf(2)] }, { recall: { sent: [] } }],
    ...[{}, { recall: { sent: [] } }].map((changes) => ({ ...changes, proof: { choosesIssues: true, named: [] } })),
  ].map((changes) => ({
    plan: councilPlan({ models: ['a', 'b'] }, { ...changes, chair: routeOf('boss') }),
    deadlineMs: 1,
    earlierWaves: [],
  })),
  essence: ({ stop, state, run }) => [stop, state.error?.code, run],
  events: (snapshot) => [
    ABORT,
    ...endings(snapshot, 'stage', stageEndings(snapshot.context.state.plan), { fails: true }),
    ...endings(snapshot, 'parts', stageEndings(snapshot.context.state.plan), { fails: true }),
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
    if (after.matches('verdict')) expect(before.matches('proof')).toBe('proof' in after.context.state.plan);
    if (/debate|provisional/.test(after.value)) expect(after.context.state.plan.debate).toBe(true);
  },
};
