// What must hold of every run, whatever happened to it.

import assert from 'node:assert/strict';
import { partFileName, waveIdIn } from '../../src/domain/council/parts/names.ts';
import { seatFileStems } from '../../src/domain/council/seats.ts';
import { COUNCIL_PART } from '../../src/domain/council/stage-table.ts';
import { chartOf } from '../../src/features/chart/graph.ts';
import { machines } from '../../src/machines/index.ts';
import { checkParts } from './parts.ts';
import { checkProofs } from './proofs.ts';
import { checkQuick } from './quick.ts';
import { fateOfLeg, isDeadWave, isFated, servesEveryCall } from './scenario.ts';
import type { Simulation } from './world.ts';

const ROUNDING_USD = 1e-9;
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const sorted = (values: Iterable<string>) => [...values].sort();
const notesOf = ({ run }: Simulation) => run.degrades ?? [];
const seatsIn = ({ data }): string[] => data?.seats ?? (data?.seat ? [data.seat] : []);

/** Each seat's end, by the run's own account. */
function recordedFates(simulation: Simulation, part?: number) {
  const notes = notesOf(simulation).filter(({ data }) => !part || data?.parts?.includes(part));
  const fileName = (name: string) => (part ? partFileName(name, part) : name);
  const stems = seatFileStems(simulation.plan.bench.map(({ seat }) => seat));
  const losses = notes.filter(({ channel }) => /^(dead-leg|dead-wave|stage1-retry)$/.test(channel));
  const stopped = notes.filter(({ channel }) => channel === 'budget-refusal' || channel === 'deadline');
  return simulation.plan.bench.map(({ seat: { id } }) => {
    const own = losses.filter((note) => seatsIn(note).includes(id));
    assert.ok(own.length <= 1, `seat ${id} is in ${own.length} notes on losses`);
    const fate = own[0]?.kind === 'heal' ? 'recovered' : own[0]?.data.fate;
    const author = /Written by (\S+)\./.exec(simulation.disk.files[fileName(`review-${stems.get(id)}.md`)] ?? '')?.[1];
    if (author) assert.equal(simulation.disk.seatOfLeg.get(author), id, `seat ${id} has another seat's review`);
    if (fate) assert.equal(fate === 'recovered', author !== undefined, `seat ${id} is noted as ${fate}`);
    const isTold = fate || author || stopped.some((note) => seatsIn(note).includes(id));
    assert.ok(isTold || simulation.run.status === 'aborted', `seat ${id} was lost silently`);
    return fate ?? 'never-lost';
  });
}

/** Each seat's end, worked out from the scenario alone. */
function fatedEnds({ scenario, plan }: Simulation, part?: number) {
  const answers = (waveId: string, number: number) => {
    const fate = fateOfLeg(scenario, `${waveId}-${number}`);
    const heals = ['sound', 'flaky', 'sloppy'].includes(fate) || (fate === 'limited' && scenario.hasFallback);
    return heals && !isDeadWave(scenario, waveId);
  };
  const legsIn: Record<string, number> = {};
  const nextAnswers = (waveId: string) => {
    legsIn[waveId] = (legsIn[waveId] ?? 0) + 1;
    return answers(waveId, legsIn[waveId]);
  };
  return plan.bench.map(({ seat }) => {
    const waveId = waveIdIn(
      { runId: 'r', part },
      seat.lens ? `l${seat.position}` : seat.role === 'critic' ? 'c1' : 's1',
    );
    return nextAnswers(waveId) ? 'never-lost' : nextAnswers(`${waveId}r1`) ? 'recovered' : 'still-dead';
  });
}

/** The parts that began, or for a run that has none, `undefined`. */
function partsBegun({ plan, disk }: Simulation): (number | undefined)[] {
  return (
    plan.parts?.flatMap(({ number }) => (disk.files[partFileName('briefing-stage1.md', number)] ? number : [])) ?? [
      undefined,
    ]
  );
}

function checkSeats(simulation: Simulation) {
  for (const part of partsBegun(simulation)) {
    const fates = recordedFates(simulation, part);
    if (isFated(simulation.scenario) && simulation.run.status !== 'aborted')
      assert.deepEqual(fates, fatedEnds(simulation, part));
  }
}

/** Limits, queues, outages that end and suspensions cost no sound leg its answer, in any stage, and no retry of its seat. */
function checkNoSoundLegLost({ scenario, disk }: Simulation) {
  if (!servesEveryCall(scenario)) return;
  for (const { event, legId, status, reason } of disk.events) {
    if (event !== 'leg-terminal' || status === 'complete' || fateOfLeg(scenario, legId) !== 'sound') continue;
    assert.match(reason, /^(Aborted|BUDGET_EXCEEDED|Cut at the run's deadline)/, `${legId} was lost: ${reason}`);
  }
}

function checkFallbacks({ disk }: Simulation) {
  for (const { event, legId, fromModel, toModel } of disk.events)
    assert.ok(event !== 'leg-fallback' || fromModel !== toModel, `${legId} fell back to its own model`);
}

function checkConcurrency({ scenario: { concurrency }, provider: { server } }: Simulation) {
  assert.ok(server.peak <= (concurrency ?? Infinity), `${server.peak} calls at once pass the configured limit`);
}

function checkMoney({ provider: { served }, disk, run, scenario, crashes }: Simulation, reopened = false) {
  const legs = served.map(({ legId }) => legId);
  assert.deepEqual(sorted(disk.spend.map((row) => row.taskId)), sorted(legs), 'each attempt has one spend row');
  assert.equal(new Set(disk.spend.map((row) => row.id)).size, legs.length, 'no two spend rows share an id');
  const totalUsd = run.usage?.cost.amount ?? 0;
  assert.ok(
    Math.abs(sum(disk.spend.map((row) => row.cost.amount ?? 0)) - totalUsd) < ROUNDING_USD,
    'the ledger has the total',
  );
  const told = served.filter((call) => call.told).map((call) => call.usd);
  const unaccounted = sum(told) - totalUsd;
  // A crash can fall between a reply and its record; that call's cost is then unknown.
  const allowed = crashes > 0 && !run.usage?.costExact ? crashes * Math.max(0, ...told) : 0;
  assert.ok(unaccounted > -ROUNDING_USD && unaccounted < allowed + ROUNDING_USD, 'the total is what was served');
  const billedUsd = sum(served.map((call) => call.usd));
  assert.ok(billedUsd <= (scenario.maxCost ?? Infinity) + ROUNDING_USD, `$${billedUsd} passes the ceiling`);
  if (run.usage?.costExact) assert.ok(Math.abs(billedUsd - totalUsd) < ROUNDING_USD, 'an exact total is exact');
  if (run.status !== 'complete' && run.status !== 'partial') return;
  const rows = disk.files['verdict.json'].runStats.filter((row) => row.usage);
  const legsWithRows = rows.map((row) => row.legId);
  // A leg that was superseded and then ran again has a row for each time.
  assert.deepEqual(
    sorted(reopened ? new Set(legsWithRows) : legsWithRows),
    sorted(new Set(legs)),
    'each leg has one runStats row',
  );
  assert.ok(
    Math.abs(sum(rows.map((row) => row.usage.cost.amount ?? 0)) - totalUsd) < ROUNDING_USD,
    'runStats has the total',
  );
  assert.equal(disk.councilRows.length, 1, "the council's ledger is written once");
  if (run.intent) assert.deepEqual(disk.councilRows.flat(), [], 'a task has no rows there');
}

function checkNoRepeat({ provider: { served } }: Simulation) {
  served.forEach((call, index) => {
    const again = call.finished && served.slice(index + 1).some(({ legId }) => legId === call.legId);
    assert.ok(!again, `${call.legId} was called again after it had answered`);
  });
}

function checkExit(simulation: Simulation) {
  const { run, aborted, scenario, disk } = simulation;
  const { status, exitCode, error } = run;
  assert.deepEqual(disk.files['run.json'], run);
  if (status === 'aborted') return assert.ok(aborted && exitCode === 130);
  if (error)
    return assert.match(
      `${status} ${exitCode} ${error.code} ${error.message}`,
      /^error 1 (COUNCIL_QUORUM|COST_EXCEEDED)/,
    );
  const degraded = notesOf(simulation).some(({ kind }) => kind === 'degrade');
  const gateFailed = scenario.failOn && disk.files['verdict.json'].gate.status === 'fail';
  assert.deepEqual([status, exitCode], [degraded ? 'partial' : 'complete', gateFailed ? 3 : degraded ? 2 : 0]);
  assert.deepEqual(disk.files['verdict.json'].degrades ?? [], notesOf(simulation));
  if (run.intent) {
    const { positions, seatsReviewed } = disk.files['verdict.json'];
    assert.match(run.overallVerdict ?? 'none', /^(Converged|Split|none)$/);
    assert.ok(positions.length >= seatsReviewed.reviewed, "every seat's own answer is kept");
  }
  assert.ok(degraded || simulation.plan.quick || run.overallVerdict, 'a run with no verdict is degraded');
}

/** The steps that each chart allows. An edge to or from a compound state counts for the states inside it. */
const STEPS = new Map(Object.entries(machines).map(([name, machine]) => [name, chartOf(name, machine).edges]));

function checkMilestones({ disk: { events }, provider, crashes }: Simulation) {
  const latest = new Map<string, any>();
  events.forEach((event, index) => {
    const { actor, machine, from, to, seq } = event;
    assert.equal(seq, index + 1);
    if (event.event === 'run-resumed') latest.clear();
    assert.equal(from, latest.get(actor)?.to ?? null, `line ${seq} goes on from the one before it`);
    const within = (state: string, end: string) => end === '*' || state === end || state.startsWith(`${end}.`);
    const isStep = STEPS.get(machine).some((edge) => within(from ?? '', edge.from) && within(to, edge.to));
    assert.ok(from === null || isStep, `line ${seq} leaves out a state between ${from} and ${to}`);
    latest.set(actor, event);
  });
  for (const { actor, event } of latest.values()) assert.match(event, /-terminal$/, `${actor} has no last line`);
  const calls = events.filter(({ event }) => event === 'leg-calling').length;
  if (crashes === 0) assert.equal(calls, provider.served.length, 'each call has its line');
}

/** The pre-flight keeps other runs' directories safe by this pattern. */
function checkIds({ disk }: Simulation) {
  for (const id of [...disk.seatOfLeg.keys(), ...disk.closedWaves]) assert.match(id.slice('r-'.length), COUNCIL_PART);
}

export function checkReopenedRun(simulation: Simulation) {
  const reviews = simulation.provider.served.filter(({ legId }) => /^r-(part\d+-)?(s1|[clp]\d)/.test(legId));
  checkNoRepeat({ provider: { served: reviews } } as Simulation);
  checkMoney(simulation, true);
  for (const part of partsBegun(simulation)) recordedFates(simulation, part);
  for (const check of [checkExit, checkParts, checkQuick, checkMilestones, checkIds]) check(simulation);
}

export function checkRun(simulation: Simulation) {
  assert.ok(simulation.run, 'the run ends');
  for (const check of [
    checkExit,
    checkNoSoundLegLost,
    checkConcurrency,
    checkFallbacks,
    checkSeats,
    checkMoney,
    checkNoRepeat,
    checkProofs,
    checkParts,
    checkQuick,
    checkMilestones,
    checkIds,
  ])
    check(simulation);
}
