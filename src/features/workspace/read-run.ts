// What the Workspace shows of a run. Every path here comes from a run's own location, and none from a request.

import { join } from 'node:path';
import type { Seat } from '../../domain/documents/council/seat.ts';
import type { RunEvent } from '../../domain/documents/runs/event.ts';
import type { LiveDocument, LiveLeg } from '../../domain/documents/runs/live.ts';
import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { badArgs } from '../../domain/errors.ts';
import { councilTitle } from '../../domain/run-title.ts';
import { plainText, shorten } from '../../domain/text/plain.ts';
import { resolveProject } from '../../store/paths.ts';
import { readCouncilBriefing } from '../../store/runs/list.ts';
import type { RunLocation } from '../../store/runs/locate.ts';
import { readCouncilRun, readProgress, readSessionMetadata, readWaveMetadata } from '../../store/runs/read.ts';
import { readEvents, readReplyText, type ScoresFile, scoresFileIn } from '../../store/runs/results.ts';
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
  /** The start of what the models were asked. */
  briefing: string;
  title: string;
  /** Empty unless it is a council. */
  seats: Seat[];
  legs: WorkspaceLeg[];
  /** Where the issues come from. */
  scores: ScoresFile | null;
}

/** That of the run, which has to exist and may be another project's; with no run, the one named. */
export function workspaceProject({ id, project }: Partial<RunReference>): string {
  return id === undefined ? resolveProject(project) : locate({ id, project }).project;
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
