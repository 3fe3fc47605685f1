// `amicus clean`: finds a project's old runs, and removes them with their sessions. Ledgers and decisions stay.
import type { CleanDocument, CleanedRun } from '../../domain/documents/runs/clean.ts';
import type { ListRow } from '../../domain/documents/runs/list-row.ts';
import { badArgs } from '../../domain/errors.ts';
import { DAY_MS } from '../../domain/units.ts';
import { isDirectory, pathWithin, realPath } from '../../store/files/inspect.ts';
import { settleKilledRuns } from '../../store/ledgers/open-runs.ts';
import { councilPointerPath, resolveProject, sessionDir } from '../../store/paths.ts';
import { councilDir, isStoredId } from '../../store/runs/locate.ts';
import { readCouncilRun, readMetadata } from '../../store/runs/read.ts';
import { bytesAt, councilFilesToRemove, removeRun } from '../../store/runs/remove.ts';
import { listRuns } from '../observe/list.ts';

const FINISHED = ['complete', 'partial'];
/** The status of a council whose directory the user has deleted, and whose sessions are left. */
const DELETED = 'deleted';

export interface CleanOptions {
  project?: string;
  /** A number of days, as in `30d`, which is the default. */
  olderThan?: string;
  /** Also removes runs that failed, crashed or were aborted, and so could be resumed. */
  unfinished?: boolean;
  /** Is told what would be removed, and says whether to. */
  confirm(document: CleanDocument): boolean | Promise<boolean>;
}

/** A run that the user started, with the rows of its waves and legs. */
interface RunGroup {
  id: string;
  row?: ListRow;
  parts: ListRow[];
}

interface OldRun {
  run: CleanedRun;
  paths: string[];
  runDir?: string;
}

function daysIn(olderThan = '30d'): number {
  const days = /^(\d{1,6})d?$/i.exec(olderThan.trim())?.[1];
  if (days === undefined)
    throw badArgs(`"${olderThan}" is not a number of days.`, 'Write it as in 30d; 0d is any age.');
  return Number(days);
}

function groupRuns(project: string): RunGroup[] {
  const groups = new Map<string, RunGroup>();
  for (const row of listRuns({ project })) {
    const id = [row.councilRunId, row.parentWave].find(isStoredId) ?? row.id;
    const group = groups.get(id) ?? { id, parts: [] };
    groups.set(id, group);
    if (id === row.id) group.row = row;
    else group.parts.push(row);
  }
  return [...groups.values()];
}

/** In a copy of a project, a pointer may still lead to the original's run. */
function belongsElsewhere(project: string, runDir: string, recorded: string | undefined): boolean {
  if (pathWithin(realPath(project), realPath(runDir)) !== undefined) return false;
  return recorded !== undefined && isDirectory(recorded) && realPath(recorded) !== realPath(project);
}

/** Undefined for a run that runs, whose files cannot be read, or that is another project's. */
function inspect(project: string, { id, row, parts }: RunGroup): OldRun | undefined {
  if (row?.createdAt === null || parts.some(({ status }) => status === 'running')) return undefined;
  const type = row?.type ?? (parts[0]?.councilRunId ? 'council-run' : 'wave');
  const runDir = type === 'council-run' ? councilDir(project, id) : undefined;
  const stored = runDir ? readCouncilRun(runDir) : readMetadata(project, id);
  if ((row && !stored) || (stored?.status === 'running' && !stored.crashedAt)) return undefined;
  if (runDir && belongsElsewhere(project, runDir, stored?.project)) return undefined;
  const endedAt = stored?.completedAt ?? stored?.createdAt ?? parts[0]?.createdAt;
  if (!endedAt) return undefined;
  const own = type === 'council-run' ? [] : [id];
  const sessions = [...parts.map((part) => part.id), ...own].map((each) => sessionDir(project, each));
  const { remove = [], keep: kept = [] } = runDir ? councilFilesToRemove(runDir) : {};
  const paths = [...sessions, ...remove, ...(type === 'council-run' ? [councilPointerPath(project, id)] : [])];
  const status = stored?.crashedAt ? 'crashed' : (stored?.status ?? DELETED);
  const bytes = paths.reduce((sum, path) => sum + bytesAt(path), 0);
  const run = { id, type, title: row?.title ?? '', status, endedAt, sessions: sessions.length, bytes, kept };
  return { run, paths, runDir };
}

export async function cleanRuns(options: CleanOptions): Promise<CleanDocument> {
  const project = resolveProject(options.project);
  const olderThanDays = daysIn(options.olderThan);
  const cutoffMs = Date.now() - olderThanDays * DAY_MS;
  const isOld = ({ run }: OldRun): boolean => Date.parse(run.endedAt) <= cutoffMs;
  const mayGo = ({ run }: OldRun): boolean => options.unfinished || [...FINISHED, DELETED].includes(run.status);
  // A killed run's journal may be the only record of some of its calls.
  await settleKilledRuns();
  const old = groupRuns(project).flatMap((group) => {
    const found = inspect(project, group);
    return found && isOld(found) ? { ...found, group } : [];
  });
  const chosen = old.filter(mayGo);
  const document: CleanDocument = {
    schemaVersion: 2,
    type: 'clean',
    removed: false,
    olderThanDays,
    runs: chosen.map(({ run }) => run),
    unfinished: old.filter((found) => !mayGo(found)).map(({ run }) => run.id),
  };
  if (!(await options.confirm(document))) return document;
  const removed = chosen.filter(({ group }) =>
    removeRun(project, group.id, () => {
      // It may have been resumed, or decided on, while the user read the list.
      const now = inspect(project, group);
      return now && isOld(now) && mayGo(now) ? now : undefined;
    }),
  );
  return { ...document, removed: true, runs: removed.map(({ run }) => run) };
}
