import type { AbortDocument } from '../../domain/documents/runs/abort.ts';
import type { LiveDocument } from '../../domain/documents/runs/live.ts';
import { badArgs } from '../../domain/errors.ts';
import { plural } from '../../domain/text/plain.ts';
import { requestAbort } from '../../store/runs/abort-request.ts';
import { setting } from '../../store/settings.ts';
import { listRuns } from './list.ts';
import { locate, pause, statusAt } from './status.ts';

const POLL_MS = 50;

export interface AbortOptions {
  /** Of a session, a wave, a council, or one leg. */
  id?: string;
  /** Every run of the project. */
  all?: boolean;
  project?: string;
}

interface Outcome {
  final: LiveDocument;
  aborted: string[];
}

function legIds(document: LiveDocument, status: string): string[] {
  const legs = document.type === 'run' ? [] : (document.legs ?? []);
  return legs.filter((leg) => leg.status === status).map((leg) => leg.taskId);
}

async function stop(id: string, project: string | undefined): Promise<Outcome> {
  const giveUpAtMs = Date.now() + setting('ABORT_GRACE_MS');
  const location = locate({ id, project });
  let final = statusAt(location, true);
  if (final.status !== 'running') return { final, aborted: [] };
  const abortedEarlier = new Set(legIds(final, 'aborted'));
  requestAbort(location.ownerDir, id);
  while (final.status === 'running' && Date.now() < giveUpAtMs) {
    await pause(POLL_MS);
    final = statusAt(location, true);
  }
  const legs = legIds(final, 'aborted').filter((legId) => !abortedEarlier.has(legId));
  // A wave that keeps some finished answers ends as partial, and was stopped all the same.
  const stopped = final.status === 'aborted' || (final.status !== 'running' && legs.length > 0);
  return { final, aborted: stopped ? [id, ...legs] : legs };
}

function describe({ final: { taskId, status }, aborted }: Outcome): string {
  if (status === 'running') {
    return `${taskId} was asked to stop, and has not yet. The request stands: check with amicus status ${taskId}`;
  }
  if (aborted.length === 0) return `${taskId} is not running: its status is ${status}.`;
  return `Aborted ${taskId}${aborted.length > 1 ? ` and ${plural(aborted.length - 1, 'running leg')}` : ''}.`;
}

/** Asks through the run's own directory, waits up to AMICUS_ABORT_GRACE_MS, and reports what was seen to stop. */
export async function abortRun({ id, all, project }: AbortOptions): Promise<AbortDocument> {
  if ((id === undefined) === !all) {
    throw badArgs('Name one run to abort, or all of them.', 'Give an id or --all, not both.');
  }
  const owners = (): string[] =>
    listRuns({ project, status: 'running' }).flatMap((row) => (row.parentWave || row.councilRunId ? [] : row.id));
  const outcomes = await Promise.all((id === undefined ? owners() : [id]).map((target) => stop(target, project)));
  const aborted = outcomes.flatMap((outcome) => outcome.aborted);
  const named = all ? undefined : outcomes[0]?.final;
  return {
    schemaVersion: 2,
    type: 'abort',
    ok: !named || aborted.length > 0,
    scope: !named ? 'all' : named.type === 'run' ? 'session' : 'wave',
    taskId: id ?? null,
    aborted,
    count: aborted.length,
    pending: outcomes.flatMap(({ final }) => (final.status === 'running' ? final.taskId : [])),
    status: named?.status ?? null,
    message: outcomes.map(describe).join('\n') || 'Nothing is running in this project.',
  };
}
