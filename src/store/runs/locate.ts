import { join, resolve } from 'node:path';
import type { CouncilPointer } from '../../domain/documents/runs/metadata.ts';
import { AmicusError } from '../../domain/errors.ts';
import { checkId } from '../../domain/ids.ts';
import { option } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';
import { parseJsonLine } from '../files/jsonl.ts';
import { readJsonIfPresent, readTextIfPresent } from '../files/read.ts';
import { councilPointerPath, sessionDir } from '../paths.ts';
import { readRunFile } from './run-file.ts';
import { readSessionsIndex } from './sessions-index.ts';

export interface RunLocation {
  type: 'run' | 'wave' | 'council-run';
  id: string;
  project: string;
  dir: string;
  /** That of the council, fanout wave or solo session, where events.jsonl and abort.request are. */
  ownerDir: string;
}

interface Lineage {
  type?: string;
  parentWave?: string | null;
  councilRunId?: string | null;
}

/** A leg's id is its run's, which may have the full 64 characters, with a suffix. */
export function isStoredId(value: unknown): value is string {
  return typeof value === 'string' && /^[\w-]{1,100}$/.test(value);
}

export function unknownRun(project: string, id: string): AmicusError {
  const message = `There is no session, wave or council "${id}" in ${project}.`;
  return new AmicusError(
    'BAD_SESSION',
    message,
    phrase`Run amicus list --all to see the ids, or name the project with ${option('project')}.`,
  );
}

/** Where the pointer says; else the default place, which is right after the project has been moved. */
export function councilDir(project: string, runId: string): string | undefined {
  const pointer = parseJsonLine<CouncilPointer>(readTextIfPresent(councilPointerPath(project, runId)) ?? '');
  return [pointer?.pathInProject, pointer?.runDir, `council-${runId}`]
    .flatMap((directory) => (typeof directory === 'string' ? resolve(project, directory) : []))
    .find((directory) => readRunFile(directory)?.runId === runId);
}

function findIn(project: string, id: string): RunLocation | undefined {
  const dir = sessionDir(project, id);
  const lineage = readJsonIfPresent<Lineage | null>(join(dir, 'metadata.json'));
  if (!lineage) {
    const runDir = councilDir(project, id);
    return runDir ? { type: 'council-run', id, project, dir: runDir, ownerDir: runDir } : undefined;
  }
  const { councilRunId, parentWave } = lineage;
  const council = isStoredId(councilRunId) ? councilDir(project, councilRunId) : undefined;
  const ownerDir = council ?? (isStoredId(parentWave) ? sessionDir(project, parentWave) : dir);
  return { type: lineage.type === 'wave' ? 'wave' : 'run', id, project, dir, ownerDir };
}

function findByIndex(id: string): RunLocation | undefined {
  const index = readSessionsIndex();
  // Legs and a council's waves are not indexed, but their ids begin with that of their run.
  for (let end = id.length; end > 0; end = id.lastIndexOf('-', end - 1)) {
    const project = index.get(id.slice(0, end));
    const found = project && findIn(project, id);
    if (found) return found;
  }
  return undefined;
}

/** Looks in the project, then wherever the sessions index says that the id ran. */
export function findRun(project: string, id: string): RunLocation | undefined {
  if (!isStoredId(id)) checkId(id);
  return findIn(project, id) ?? findByIndex(id);
}

export function locateRun(project: string, id: string): RunLocation {
  const location = findRun(project, id);
  if (!location) throw unknownRun(project, id);
  return location;
}
