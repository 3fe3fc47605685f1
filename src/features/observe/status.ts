import { setTimeout as sleep } from 'node:timers/promises';
import type { LiveDocument } from '../../domain/documents/runs/live.ts';
import type { SessionMetadata } from '../../domain/documents/runs/metadata.ts';
import { LONGEST_TIMER_MS } from '../../domain/units.ts';
import { packageVersion } from '../../store/install.ts';
import { resolveProject } from '../../store/paths.ts';
import { locateRun, type RunLocation } from '../../store/runs/locate.ts';
import {
  readCouncilLegs,
  readCouncilRun,
  readLegs,
  readProgress,
  readSessionMetadata,
  readWaveDocument,
  readWaveMetadata,
} from '../../store/runs/read.ts';
import { liveCouncil, liveRun, liveWave } from './live.ts';
import type { ObservedLeg } from './live-leg.ts';

export interface RunReference {
  /** Of a session, a leg, a wave or a council. */
  id: string;
  project?: string;
}

export interface StatusOptions extends RunReference {
  /** Lists a council's legs of every stage, and not those of the current one alone. */
  allLegs?: boolean;
}

export function locate({ id, project }: RunReference): RunLocation {
  return locateRun(resolveProject(project), id);
}

export function statusAt({ type, id, project, dir }: RunLocation, allLegs?: boolean): LiveDocument {
  const at = { nowMs: Date.now(), version: packageVersion(), project };
  const observe = (metadata: SessionMetadata): ObservedLeg => ({
    metadata,
    progress: readProgress(project, metadata.taskId),
  });
  if (type === 'run') return liveRun(observe(readSessionMetadata(project, id)), at);
  if (type === 'wave') {
    const wave = readWaveMetadata(project, id);
    const exitCode = wave.status === 'running' ? undefined : readWaveDocument(project, id).exitCode;
    return liveWave(wave, readLegs(project, wave).map(observe), at, exitCode);
  }
  const run = readCouncilRun(dir);
  const legs = readCouncilLegs(project, run).map((leg) => ({ ...leg, ...observe(leg.metadata) }));
  return liveCouncil({ run, runDir: dir, legs }, at, allLegs);
}

/** How a run stands now, from its files alone. */
export function getStatus(options: StatusOptions): LiveDocument {
  return statusAt(locate(options), options.allLegs);
}

/** Ends early, and quietly, when the signal is aborted. */
export async function pause(durationMs: number, signal?: AbortSignal): Promise<void> {
  await sleep(Math.min(durationMs, LONGEST_TIMER_MS), undefined, { signal }).catch(() => {});
}
