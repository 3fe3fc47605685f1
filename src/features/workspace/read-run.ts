// What the Workspace shows of a run. Every path here comes from a run's own location, and none from a request.

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Seat } from '../../domain/documents/council/seat.ts';
import type { RunEvent } from '../../domain/documents/runs/event.ts';
import type { ListRow } from '../../domain/documents/runs/list-row.ts';
import type { LiveDocument, LiveLeg } from '../../domain/documents/runs/live.ts';
import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { badArgs } from '../../domain/errors.ts';
import { councilTitle } from '../../domain/run-title.ts';
import { plainText, shorten } from '../../domain/text/plain.ts';
import { resolveProject, sessionStoreDir } from '../../store/paths.ts';
import { readCouncilBriefing } from '../../store/runs/list.ts';
import { councilDir, type RunLocation } from '../../store/runs/locate.ts';
import { readCouncilRun, readProgress, readSessionMetadata, readWaveMetadata } from '../../store/runs/read.ts';
import { readEvents, readReplyText, type ScoresFile, scoresFileIn } from '../../store/runs/results.ts';
import { listRuns } from '../observe/list.ts';
import { liveLeg } from '../observe/live-leg.ts';
import { locate, type RunReference, statusAt } from '../observe/status.ts';
import { decide, loadVerdict } from '../scoring/verdict.ts';

const EXCERPT_CHARS = 400;

export interface WorkspaceLeg extends LiveLeg {
  /** The end of the text that is arriving, or the start of the finished reply. */
  excerpt: string;
}

export interface WorkspaceRun {
  live: LiveDocument;
  /** The live document's, but `crashed` for a council whose process is gone, which that document calls `error`. */
  status: string;
  /** The start of what the models were asked. */
  briefing: string;
  title: string;
  /** Empty unless it is a council. */
  seats: Seat[];
  legs: WorkspaceLeg[];
  /** Where the issues come from. */
  scores: ScoresFile | null;
}

/** The nearest directory with runs, from `start` up to the top of its repository. The home directory is no project. */
function nearestWithRuns(start: string): string {
  for (let directory = start; directory !== homedir(); directory = dirname(directory)) {
    if (existsSync(sessionStoreDir(directory))) return directory;
    if (existsSync(join(directory, '.git')) || dirname(directory) === directory) break;
  }
  return start;
}

/** That of the run, which has to exist and may be another project's; with no run, the one named or else the nearest. */
export function workspaceProject({ id, project }: Partial<RunReference>): string {
  if (id !== undefined) return locate({ id, project }).project;
  return project || process.env.AMICUS_PROJECT_DIR ? resolveProject(project) : nearestWithRuns(resolveProject());
}

function hasCrashed(project: string, { id, type, status, createdAt }: ListRow): boolean {
  // A damaged run has no date, and cannot be read again.
  const dir = type === 'council-run' && status === 'error' && createdAt && councilDir(project, id);
  return Boolean(dir && readCouncilRun(dir).crashedAt);
}

export function listWorkspaceRuns(project: string, search: string | undefined): ListRow[] {
  return listRuns({ project, search, withoutCouncilParts: true })
    .filter((row) => !row.parentWave)
    .map((row) => (hasCrashed(project, row) ? { ...row, status: 'crashed' } : row));
}

function briefingOf({ type, id, project, dir }: RunLocation): string {
  if (type === 'council-run') return readCouncilBriefing(dir, 'start');
  return (type === 'wave' ? readWaveMetadata(project, id) : readSessionMetadata(project, id)).briefing;
}

function excerptOf(project: string, { taskId, status }: LiveLeg): string {
  if (status !== 'running') return plainText(shorten(readReplyText(project, taskId), EXCERPT_CHARS));
  return plainText(String(readProgress(project, taskId)?.latestText ?? '').slice(-EXCERPT_CHARS));
}

function scoresAt({ type, dir }: RunLocation): ScoresFile | null {
  return type === 'council-run' ? scoresFileIn(dir) : null;
}

export function readWorkspaceRun(reference: RunReference): WorkspaceRun {
  const location = locate(reference);
  const { id, project, dir } = location;
  const live = statusAt(location, true);
  const legs =
    live.type === 'run'
      ? [liveLeg({ metadata: readSessionMetadata(project, id), progress: readProgress(project, id) }, Date.now())]
      : (live.legs ?? []);
  const briefing = briefingOf(location);
  const council = live.type === 'council-run' ? readCouncilRun(dir) : undefined;
  return {
    live,
    status: council?.crashedAt && live.status === 'error' ? 'crashed' : live.status,
    briefing: shorten(briefing, EXCERPT_CHARS),
    title: councilTitle(council ?? {}, briefing),
    seats: council?.seats ?? [],
    legs: legs.map((leg) => ({ ...leg, excerpt: excerptOf(project, leg) })),
    scores: scoresAt(location),
  };
}

export function readReply(reference: RunReference): string {
  const { project, id } = locate(reference);
  const reply = readReplyText(project, id);
  if (reply) return plainText(reply);
  // A crash leaves only the end of what was arriving.
  const lastSeen = readProgress(project, id)?.latestText;
  return lastSeen ? plainText(`…${lastSeen}`) : '';
}

export function readScores(reference: RunReference): Verdict | undefined {
  const location = locate(reference);
  const scores = scoresAt(location);
  return scores ? loadVerdict(join(location.dir, scores.file)) : undefined;
}

/** The transitions of a run. A line from amicus 4.x names no machine, and cannot be replayed. */
export function readTransitions(reference: RunReference): RunEvent[] {
  const lines = readEvents(locate(reference).ownerDir);
  return lines.filter((line) => typeof line.machine === 'string' && typeof line.to === 'string');
}

export function decideOn(reference: RunReference, decisions: unknown): Promise<Verdict> {
  const { type, id, dir } = locate(reference);
  if (type !== 'council-run') throw badArgs(`${id} is not a council.`, 'Only a council has issues to decide on.');
  return decide(dir, decisions);
}
