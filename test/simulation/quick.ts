// What must hold of a quick run, beside what holds of every run.
import assert from 'node:assert/strict';
import type { Simulation } from './world.ts';

export function checkQuick({ plan, run, disk, provider }: Simulation) {
  if (!plan.quick) return;
  for (const { legId } of provider.served) assert.doesNotMatch(legId, /-(ch|d|rv)\d/, 'no chair and no debate');
  if (run.status !== 'complete' && run.status !== 'partial') return;
  const { findings, issues, gate } = disk.files['verdict.json'];
  const levels = plan.failOn === 'major' ? ['blocker', 'major'] : ['blocker'];
  const serious = findings.filter(({ severity }) => levels.includes(severity));
  const wasJudged = provider.served.some(({ legId }) => /-s2/.test(legId));
  // A review that joins late sets earlier votes aside, but takes no finding away.
  if (wasJudged) assert.ok(serious.length > 0, 'judges are called only for a finding that could fail the gate');
  if (gate.status !== 'pass') return;
  for (const { id, raiser } of serious) {
    const { findingIds } = issues.find((issue) => issue.findingIds.includes(id));
    const members = findings.filter((finding) => findingIds.includes(finding.id));
    const isSeconded = members.some((member) => member.raiser !== raiser || member.adjudications.length > 0);
    assert.ok(isSeconded, `the gate passed ${id} with no second model's word`);
  }
}
