// Runs as they stand now: one recorded as running, whose process is gone, is read as crashed. Nothing here writes.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { CouncilRun, StageName } from '../../domain/documents/council/council-run.ts';
import type { Owner, Progress, SessionMetadata, WaveMetadata } from '../../domain/documents/runs/metadata.ts';
import type { RunDocument } from '../../domain/documents/runs/run.ts';
import type { WaveDocument } from '../../domain/documents/runs/wave.ts';
import { AmicusError } from '../../domain/errors.ts';
import {
  CRASH_REASON,
  type StoredCouncil,
  type StoredWave,
  statusOfWave,
  storedCouncil,
  storedSession,
  storedStatus,
  storedWave,
} from '../../domain/stored-runs.ts';
import { runDocument, waveDocument } from '../../domain/wave/document.ts';
import { readJsonIfPresent, readTextIfPresent } from '../files/read.ts';
import { idClaims, sessionDir } from '../paths.ts';
import { type ClaimPlace, isRunning, latestClaim } from './claim-file.ts';
import { isStoredId, unknownRun } from './locate.ts';
import { readRunFile } from './run-file.ts';

type Recorded = Partial<Owner> & { status?: string; parentWave?: string; councilRunId?: string };

/** A run that waits for its models writes nothing, but its process touches its claim every second. */
function lastSeenAt(dir: string, { pid }: Recorded, claims: ClaimPlace): string {
  const { owner, touchedAtMs } = latestClaim(claims);
  const files = ['metadata.json', 'run.json', 'progress.json', 'events.jsonl'];
  const times = files.map((file) => statSync(join(dir, file), { throwIfNoEntry: false })?.mtimeMs ?? 0);
  return new Date(Math.max(...times, owner.pid === pid ? touchedAtMs : 0)).toISOString();
}

function isOrphaned(stored: Recorded, dir: string, claims: ClaimPlace): boolean {
  if (stored.status !== 'running') return false;
  // amicus 4.x records a leg's pid on its wave alone.
  const wavePath = isStoredId(stored.parentWave) && join(dir, '..', stored.parentWave, 'metadata.json');
  const owner = !stored.pid && wavePath ? readJsonIfPresent<Recorded>(wavePath) : stored;
  return Boolean(owner?.pid) && !isRunning(owner ?? {}, claims);
}

function readOwned<Stored extends Recorded>(
  dir: string,
  read: () => Stored | undefined,
  claimsOf: (stored: Stored) => ClaimPlace,
): (Stored & { crashedAt?: string }) | undefined {
  const stored = read();
  // A resumed run may still carry the date of its crash.
  if (!stored || !isOrphaned(stored, dir, claimsOf(stored))) {
    return stored?.status === 'running' ? { ...stored, crashedAt: undefined } : stored;
  }
  // It may have finished and exited, or been resumed, since the first read.
  const again = read();
  const unchanged = again?.status === 'running' && again.pid === stored.pid;
  return unchanged ? { ...again, crashedAt: lastSeenAt(dir, again, claimsOf(again)) } : again;
}

/** A session's, a leg's or a wave's; undefined when there is none. */
export function readMetadata(project: string, id: string): SessionMetadata | StoredWave | undefined {
  if (!isStoredId(id)) return undefined;
  const dir = sessionDir(project, id);
  const stored = readOwned<Partial<SessionMetadata> | Partial<WaveMetadata>>(
    dir,
    () => readJsonIfPresent(join(dir, 'metadata.json')) ?? undefined,
    ({ councilRunId, parentWave }: Recorded) => idClaims(project, [councilRunId, parentWave].find(isStoredId) ?? id),
  );
  if (!stored) return undefined;
  if ('type' in stored && stored.type === 'wave') return storedWave(stored, project, id);
  const session = storedSession(stored as Partial<SessionMetadata>, project, id);
  const crashed = session.status === 'running' && session.crashedAt;
  return crashed ? { ...session, status: 'crashed', reason: CRASH_REASON } : session;
}

export function isWave(metadata: SessionMetadata | StoredWave): metadata is StoredWave {
  return 'type' in metadata && metadata.type === 'wave';
}

export function readSessionMetadata(project: string, id: string): SessionMetadata {
  const metadata = readMetadata(project, id);
  if (!metadata) throw unknownRun(project, id);
  if (!isWave(metadata)) return metadata;
  const hint = `Follow up one leg with amicus continue ${id}-1, or run those that failed with amicus fanout --retry-failed ${id}.`;
  throw new AmicusError('BAD_SESSION', `${id} is a wave, not a session.`, hint);
}

export function readWaveMetadata(project: string, id: string): StoredWave {
  const metadata = readMetadata(project, id);
  if (!metadata) throw unknownRun(project, id);
  if (isWave(metadata)) return metadata;
  throw new AmicusError('BAD_SESSION', `${id} is a session, not a wave.`, 'Run amicus list to see the waves.');
}

/** In input order. A leg that has no files yet, or never got any, is described from its wave. */
export function readLegs(project: string, wave: StoredWave): SessionMetadata[] {
  return wave.legs.map((taskId, index) => {
    const leg = readMetadata(project, taskId);
    if (leg && !isWave(leg)) return leg;
    const { agent, createdAt } = wave;
    const ofWave = statusOfWave(wave);
    const status = ofWave === 'complete' || ofWave === 'partial' ? 'error' : ofWave;
    const reason = status === 'running' ? undefined : 'It never started.';
    const known = { model: wave.models[index], agent, createdAt, parentWave: wave.taskId };
    return storedSession({ ...known, status, reason }, project, taskId);
  });
}

/** Every leg that a council has launched, stage by stage. */
export function readCouncilLegs(
  project: string,
  run: CouncilRun,
): { metadata: SessionMetadata; councilStage: StageName }[] {
  const seen = new Set<string>();
  return run.stages.flatMap((stage) =>
    [...(stage.waveIds ?? [stage.waveId ?? '']), ...(stage.taskIds ?? [])].flatMap((id) => {
      const found = seen.has(id) ? undefined : readMetadata(project, id);
      const legs = found && isWave(found) ? readLegs(project, found) : found ? [found] : [];
      for (const known of [id, ...legs.map((leg) => leg.taskId)]) seen.add(known);
      return legs.map((metadata) => ({ metadata, councilStage: stage.name }));
    }),
  );
}

export function readProgress(project: string, id: string): Partial<Progress> | undefined {
  try {
    return isStoredId(id)
      ? (readJsonIfPresent<Progress>(join(sessionDir(project, id), 'progress.json')) ?? undefined)
      : undefined;
  } catch {
    // Progress is a hint. A damaged one must not hide the run that it describes.
    return undefined;
  }
}

function withSummary(project: string, metadata: SessionMetadata): RunDocument {
  const dir = sessionDir(project, metadata.taskId);
  const summary = isStoredId(metadata.taskId) ? readTextIfPresent(join(dir, 'summary.md')) : undefined;
  return runDocument(metadata, dir, summary ?? null);
}

export function readRunDocument(project: string, id: string): RunDocument {
  return withSummary(project, readSessionMetadata(project, id));
}

/** wave.json, or the same built from the legs while the wave runs or when it left none. */
export function readWaveDocument(project: string, id: string): WaveDocument {
  const wave = readWaveMetadata(project, id);
  const path = join(sessionDir(project, id), 'wave.json');
  const written = wave.status === 'running' ? undefined : readJsonIfPresent<WaveDocument>(path);
  if (!written?.legs) {
    return waveDocument(
      wave,
      readLegs(project, wave).map((leg) => withSummary(project, leg)),
    );
  }
  const legs = written.legs.map((leg) => ({ ...leg, status: storedStatus(leg.status) }));
  return { ...written, legs, notices: written.notices ?? [] };
}

/** A council whose process is gone has the status `error`, and `crashedAt`. */
export function readCouncilRun(runDir: string): StoredCouncil {
  const stored = readOwned(
    runDir,
    () => readRunFile(runDir),
    () => ({ dir: runDir }),
  );
  if (!stored) throw new AmicusError('BAD_SESSION', `${runDir} holds no run.json.`, "Name a council's run directory.");
  const run = storedCouncil(stored);
  if (run.status !== 'running' || !stored.crashedAt) return run;
  const stages = run.stages.map((stage) =>
    stage.status === 'running' ? { ...stage, status: 'error' as const } : stage,
  );
  const error = { code: 'INTERNAL', message: CRASH_REASON, hint: `amicus council resume ${run.runId}` } as const;
  return { ...run, status: 'error', stages, exitCode: 1, error };
}
