import type { Note } from '../../../../domain/documents/note.ts';
import type { LiveDocument } from '../../../../domain/documents/runs/live.ts';
import type { Namer } from '../../../../features/report/view/seats.ts';
import type { WorkspaceLeg, WorkspaceRun } from '../../../../features/workspace/read-run.ts';

/** A seat, the chair, or one leg of a fanout, with every leg that it has had. */
export interface SeatRow {
  key: string;
  name: string;
  role: string;
  /** Its latest leg's, or `waiting`, `queued`, `stalled` or `dead`. */
  status: string;
  /** A call or a whole leg failed, and was tried again. */
  retried: boolean;
  /** The reviews whose findings could not all be read, with the repairs that were asked for. */
  unreadable?: WorkspaceLeg[];
  legs: WorkspaceLeg[];
  /** It answers a question, and reviews nothing. */
  isTask?: boolean;
}

const WORK: Record<string, string> = {
  judge: 'Judging',
  repair: 'Repair',
  rebuttal: 'Defence',
  revote: 'Re-vote',
  chair: 'Synthesis',
  prover: 'Proof',
};

function kindOfWork({ role, councilStage }: WorkspaceLeg): string {
  return WORK[role ?? ''] ?? (councilStage ? 'Review' : 'Reply');
}

export function workOf({ isTask }: SeatRow, leg: WorkspaceLeg): string {
  const kind = kindOfWork(leg);
  if (isTask && kind === 'Review') return 'Answer';
  return leg.part ? `${kind} of part ${leg.part}` : kind;
}

/** A seat works on several parts at once, so its last leg may end before an earlier one. */
export function latestOf(legs: readonly WorkspaceLeg[]): WorkspaceLeg | undefined {
  return legs.findLast(({ status }) => status === 'running') ?? legs.at(-1);
}

function row(key: string, name: string, role: string, legs: WorkspaceLeg[]): SeatRow {
  const latest = latestOf(legs);
  const status = latest?.stalled ? 'stalled' : latest?.queued ? 'queued' : (latest?.status ?? 'waiting');
  return { key, name, role, status, retried: legs.some((leg) => leg.retries > 0), legs };
}

function unreadableLegs({ legs }: SeatRow, { data }: Note): WorkspaceLeg[] {
  const parts = Array.isArray(data?.parts) ? data.parts : undefined;
  const reviewing = legs.filter((leg) => leg.councilStage === 'stage1' && leg.status === 'complete');
  return reviewing.filter((leg) => parts?.includes(leg.part) ?? true);
}

/** A seat whose wave died has no leg to tell its story, so the stage and the run's notes do. */
function withFate(seat: SeatRow, live: Extract<LiveDocument, { type: 'council-run' }>): SeatRow {
  const reviews = seat.legs.filter((leg) => kindOfWork(leg) === 'Review');
  const reviewsOver = live.stages.some(({ name, status }) => name === 'stage1' && status !== 'running');
  const dead = reviewsOver && !reviews.some(({ status }) => status === 'complete' || status === 'aborted');
  const notes = live.degrades.filter((note) => note.data?.seat === seat.key);
  const healed = notes.some((note) => note.kind === 'heal');
  return {
    ...seat,
    status: dead ? 'dead' : seat.status,
    unreadable: notes.flatMap((note) => (note.channel === 'unstructured-review' ? unreadableLegs(seat, note) : [])),
    retried: seat.retried || healed || reviews.length > new Set(reviews.map(({ part }) => part)).size,
  };
}

export function seatRows({ live, status, seats, legs }: WorkspaceRun, name: Namer): SeatRow[] {
  if (live.type !== 'council-run') return legs.map((leg) => row(leg.taskId, leg.modelInput ?? leg.model, '', [leg]));
  const chairing = legs.filter((leg) => leg.councilStage === 'chair');
  const bench = seats.map((seat) => {
    const own = legs.filter((leg) => leg.councilStage !== 'chair' && (leg.seat ?? leg.modelInput) === seat.id);
    const role = seat.role === 'seat' ? '' : seat.role;
    const plain = { ...row(seat.id, name(seat.id), role, own), isTask: live.intent === 'task' };
    // A seat that went down with the process is not lost: a resume runs it again.
    return status === 'crashed' && plain.status === 'crashed' ? plain : withFate(plain, live);
  });
  return chairing.length > 0 ? [...bench, row('(chair)', 'Chair', '', chairing)] : bench;
}
