import { join } from 'node:path';
import type { ListRow } from '../../domain/documents/runs/list-row.ts';
import { badArgs, messageOf } from '../../domain/errors.ts';
import { fieldsOf } from '../../domain/json.ts';
import { storedStatus } from '../../domain/stored-runs.ts';
import { isWritableDir } from '../../store/files/inspect.ts';
import { resolveProject, sessionStoreDir } from '../../store/paths.ts';
import { readCouncilBriefing, readWaveBriefing, storedRuns } from '../../store/runs/list.ts';
import { councilDir } from '../../store/runs/locate.ts';
import { isWave, readCouncilRun, readMetadata } from '../../store/runs/read.ts';
import { parsedRunFile } from '../../store/runs/results.ts';
import { RUN_FILE } from '../../store/runs/run-file.ts';
import { readSessionsIndex } from '../../store/runs/sessions-index.ts';
import { councilRow, damagedRow, sessionRow, waveRow } from './list-row.ts';
import { getStatus } from './status.ts';

const STATUSES = ['all', 'running', 'complete', 'partial', 'error', 'aborted', 'crashed', 'timeout', 'idle-timeout'];

export interface ListOptions {
  project?: string;
  /** Every project that the sessions index knows. */
  all?: boolean;
  status?: string;
  /** Part of an id, a tag, a title or a briefing, in any letter case. */
  search?: string;
  /** 0, the default, is no limit. */
  limit?: number;
  /** Leaves out the waves and legs of councils. */
  withoutCouncilParts?: boolean;
}

interface Entry {
  row: ListRow;
  /** Set for a killed council, whose row has the status `error`. */
  crashed?: boolean;
  /** The whole briefing, which is read only for a search. */
  searchable?(): string | undefined;
}

/** A run records its cost when it ends. Until then, its legs have it. */
function withCostSoFar(row: ListRow, project: string): ListRow {
  return { ...row, cost: getStatus({ id: row.id, project }).usage?.cost };
}

function readEntry(project: string, id: string, isCouncil: boolean): Entry | undefined {
  try {
    if (isCouncil) {
      const runDir = councilDir(project, id);
      if (!runDir) return undefined;
      const run = readCouncilRun(runDir);
      const stored = councilRow(run, readCouncilBriefing(runDir, 'start'));
      const row = run.status === 'running' || run.crashedAt ? withCostSoFar(stored, project) : stored;
      return { row, crashed: Boolean(run.crashedAt), searchable: () => readCouncilBriefing(runDir, 'whole') };
    }
    const metadata = readMetadata(project, id);
    if (!metadata) return undefined;
    const stored = isWave(metadata) ? waveRow(metadata) : sessionRow(metadata);
    const row = ['running', 'crashed'].includes(stored.status) ? withCostSoFar(stored, project) : stored;
    // Their briefing is their run's, which would otherwise match once for each of them.
    if (row.parentWave || row.councilRunId) return { row };
    return { row, searchable: () => (row.type === 'wave' && readWaveBriefing(project, id)) || row.briefing };
  } catch (error) {
    return { row: damagedRow(id, isCouncil, messageOf(error)) };
  }
}

function checkedStatus(typed = 'all'): string {
  const status = storedStatus(typed.trim().toLowerCase());
  if (STATUSES.includes(status)) return status;
  throw badArgs(`There is no status "${typed}".`, `Choose one of: ${STATUSES.join(', ')}.`);
}

function hasStatus({ row, crashed }: Entry, wanted: string): boolean {
  return wanted === 'all' || wanted === row.status || (wanted === 'crashed' && crashed === true);
}

function matches({ row, searchable }: Entry, needle: string): boolean {
  const holds = (text: string | undefined): boolean =>
    String(text ?? '')
      .toLowerCase()
      .includes(needle);
  return holds(row.id) || holds(row.tag) || (searchable !== undefined && holds(row.title)) || holds(searchable?.());
}

/** A read-only project's councils keep their sessions in their own directories, which the index knows. */
function homesToList(project: string, all = false): Set<string> {
  if (!all && isWritableDir(sessionStoreDir(project))) return new Set([project]);
  const isOfProject = (home: string): boolean => fieldsOf(parsedRunFile(join(home, RUN_FILE))).project === project;
  const indexed = [...new Set(readSessionsIndex().values())];
  return new Set([project, ...(all ? indexed : indexed.filter(isOfProject))]);
}

/** Sessions, waves, legs and councils, newest first. */
export function listRuns(options: ListOptions = {}): ListRow[] {
  const { project, all, status, search, limit = 0, withoutCouncilParts } = options;
  if (!Number.isInteger(limit) || limit < 0) {
    throw badArgs(`The limit cannot be ${limit}.`, 'Give a whole number; 0 lists all.');
  }
  const wanted = checkedStatus(status);
  const needle = search?.toLowerCase();
  const found: { row: ListRow; createdMs: number }[] = [];
  for (const directory of homesToList(resolveProject(project), all)) {
    for (const { id, isCouncil } of storedRuns(directory)) {
      const entry = readEntry(directory, id, isCouncil);
      if (!entry || (withoutCouncilParts && entry.row.councilRunId)) continue;
      if (!hasStatus(entry, wanted) || (needle && !matches(entry, needle))) continue;
      const row = all ? { ...entry.row, project: directory } : entry.row;
      found.push({ row, createdMs: Date.parse(row.createdAt ?? '') || 0 });
    }
  }
  found.sort((a, b) => b.createdMs - a.createdMs || (a.row.id < b.row.id ? -1 : 1));
  return found.slice(0, limit || undefined).map(({ row }) => row);
}
