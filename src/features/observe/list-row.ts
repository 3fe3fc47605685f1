import type { CouncilRun } from '../../domain/documents/council/council-run.ts';
import type { ListRow } from '../../domain/documents/runs/list-row.ts';
import type { SessionMetadata } from '../../domain/documents/runs/metadata.ts';
import { briefingTitle, councilTitle } from '../../domain/run-title.ts';
import { BRIEFING_CHARS, type StoredWave, statusOfWave, storedUsage } from '../../domain/stored-runs.ts';
import { shorten } from '../../domain/text/plain.ts';

function blankRow(id: string, type: ListRow['type'], status: string, briefing: string): ListRow {
  return {
    id,
    model: null,
    status,
    agent: null,
    briefing,
    title: briefingTitle(String(briefing)),
    createdAt: null,
    mode: 'headless',
    type,
    parentWave: null,
    legCount: null,
  };
}

export function sessionRow(session: SessionMetadata): ListRow {
  // A spread that further fields follow is many times slower, and a list can have thousands of sessions.
  return Object.assign(blankRow(session.taskId, 'run', session.status, session.briefing), {
    model: session.model,
    agent: session.agent,
    createdAt: session.createdAt ?? null,
    mode: session.mode,
    parentWave: session.parentWave ?? null,
    tag: session.tag ?? undefined,
    councilRunId: session.councilRunId ?? undefined,
    cost: session.usage?.cost,
  });
}

export function waveRow(wave: StoredWave): ListRow {
  return {
    ...blankRow(wave.taskId, 'wave', statusOfWave(wave), wave.briefing),
    agent: wave.agent,
    createdAt: wave.createdAt ?? null,
    legCount: wave.legs.length,
    tag: wave.tag ?? undefined,
    models: wave.models,
    cost: storedUsage(wave.usage)?.cost,
    councilRunId: wave.councilRunId ?? undefined,
  };
}

export function councilRow(run: CouncilRun, briefing: string): ListRow {
  return {
    ...blankRow(run.runId, 'council-run', run.status, shorten(briefing, BRIEFING_CHARS)),
    title: councilTitle(run, briefing),
    createdAt: run.createdAt ?? null,
    legCount: run.bench.length,
    tag: run.tag ?? undefined,
    models: run.bench,
    cost: storedUsage(run.usage)?.cost,
    overallVerdict: run.overallVerdict,
    gateStatus: run.gate?.status,
  };
}

/** A run whose files cannot be read stays in the list, with the cause in place of its briefing. */
export function damagedRow(id: string, isCouncil: boolean, cause: string): ListRow {
  return blankRow(id, isCouncil ? 'council-run' : 'run', 'error', cause);
}
