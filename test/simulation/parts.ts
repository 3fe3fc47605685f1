// What must hold of a run in parts, beside what holds of every run.
import assert from 'node:assert/strict';
import { partFileName } from '../../src/domain/council/parts/names.ts';
import { seatFileStems } from '../../src/domain/council/seats.ts';
import type { Simulation } from './world.ts';

/** The seats that have an answer of this kind in a part's files. */
function seatsWith({ plan, disk }: Simulation, kind: string, part: number) {
  const stems = seatFileStems(plan.bench.map(({ seat }) => seat));
  return plan.bench.filter(({ seat }) => disk.files[partFileName(`${kind}-${stems.get(seat.id)}.md`, part)]);
}

export function checkParts(simulation: Simulation) {
  const { plan, run, disk, provider } = simulation;
  if (!plan.parts) return assert.equal(run.parts, undefined);
  assert.ok(!run.stages.some(({ status }) => status === 'running'), 'every stage has ended');
  const calledParts = provider.served.map(({ legId }) => Number(/^r-part(\d+)/.exec(legId)?.[1] ?? 0));
  assert.ok(Math.max(0, ...calledParts) <= (plan.partLimit ?? Infinity), 'no part past the limit is called');
  if (run.status !== 'complete' && run.status !== 'partial') return;
  const { parts, coverage, gate, findings } = disk.files['verdict.json'];
  assert.deepEqual(run.parts, parts);
  for (const { number, status } of parts) {
    assert.equal(coverage.find(({ path }) => path === `${number}.js`).status, status);
    if (status === 'unreviewed')
      assert.ok(gate.status !== 'pass' && run.status === 'partial', `part ${number} passed unreviewed`);
    else
      for (const kind of plan.quick ? ['review'] : ['review', 'judge'])
        assert.ok(seatsWith(simulation, kind, number).length >= 2, `part ${number} lacks a ${kind}`);
  }
  assert.equal(new Set(findings.map(({ id }) => id)).size, findings.length, 'no two findings share an id');
  for (const { id, part, raiser, raiserSeat = raiser, claim, debate } of findings) {
    assert.ok(
      seatsWith(simulation, 'review', part).some(({ seat }) => seat.id === raiserSeat),
      `${id} has no review`,
    );
    if (debate?.action !== 'amended') assert.ok(claim.endsWith(` ${raiserSeat}`), `${id} is another seat's`);
  }
}
