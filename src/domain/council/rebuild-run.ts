// What run.json would say, from the journal, for when that file is missing or damaged.

import type { CouncilRun, StageRecord } from '../documents/council/council-run.ts';
import type { JournalEntry } from '../documents/council/journal.ts';
import type { RunEvent } from '../documents/runs/event.ts';
import type { Owner } from '../documents/runs/metadata.ts';
import type { CallRecord } from '../leg/result.ts';
import { pausedMs } from './history.ts';
import { partOfId } from './parts/names.ts';
import { runningCouncil } from './run-document.ts';
import { initialCouncil } from './state.ts';

function stagesOf(runId: string, events: readonly RunEvent[]): StageRecord[] {
  const stages = new Map<string, StageRecord>();
  const nameByPart = new Map<number | undefined, string>();
  for (const { event, stage, part, ts, id, status, waveId, legIds = [] } of events) {
    const current = stages.get(nameByPart.get(part ?? partOfId(runId, id)) ?? '');
    if (event === 'stage-started' && stage) {
      const name = stage as StageRecord['name'];
      stages.set(name, { name, startedAt: ts, waveId: waveId ?? undefined, ...stages.get(name), status: 'running' });
      nameByPart.set(part, name);
    } else if (current && event === 'stage-terminal') {
      Object.assign(current, { status, completedAt: ts });
    } else if (current && event === 'wave-started' && !current.waveIds?.includes(id)) {
      current.waveIds = [...(current.waveIds ?? []), id];
      current.taskIds = [...(current.taskIds ?? []), ...legIds];
    }
  }
  return [...stages.values()];
}

/** The run as it stood while it ran. Undefined for a journal with no plan. */
export function rebuildRunningCouncil(
  journal: readonly JournalEntry[],
  events: readonly RunEvent[],
  owner: Owner,
): CouncilRun | undefined {
  const plan = journal.findLast((entry) => entry.kind === 'plan')?.plan;
  if (!plan) return undefined;
  const calls = new Map<string, CallRecord[]>();
  for (const entry of journal) {
    if (entry.kind === 'settled') calls.set(entry.legId, [...(calls.get(entry.legId) ?? []), entry.record]);
  }
  const pauses = journal.flatMap((entry) => (entry.kind === 'plan' ? (entry.pause ?? []) : []));
  const facts = { stages: stagesOf(plan.runId, events), calls: [...calls.values()], owner, pausedMs: pausedMs(pauses) };
  return runningCouncil(initialCouncil(plan), facts);
}
