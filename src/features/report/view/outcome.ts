import type { Note } from '../../../domain/documents/note.ts';
import type { Gate } from '../../../domain/documents/scoring/gate.ts';
import type { Verdict } from '../../../domain/documents/scoring/verdict.ts';
import { workOf } from '../../../domain/scoring/scales.ts';
import { oneLine, plural } from '../../../domain/text/plain.ts';
import type { Namer } from './seats.ts';

export const SCRIPTED_WARNING = 'The replies in this run are scripted: no model was called.';

export interface NoteView {
  kind: Note['kind'];
  what: string;
  /** The cause and the effect. */
  detail: string;
  remedy: string;
}

/** Only these take a capital, since any other first word may be a model's name. */
const PLAIN_OPENING = /^(?:the|there|no|none|its?|some|only|one|every|each|fewer) /;

function sentence(text: string): string {
  const line = oneLine(text).replace(PLAIN_OPENING, (word) => word.charAt(0).toUpperCase() + word.slice(1));
  return line === '' || /[.!?]$/.test(line) ? line : `${line}.`;
}

export function explainGate({ status, failOn, blocking, reasons = [] }: Gate): string {
  const level = failOn === 'blocker' ? 'blocker level' : `${failOn} level or above`;
  if (status === 'fail') return `${plural(blocking.length, 'recommended issue')} at ${level}.`;
  if (status === 'pass') return `No recommended issue at ${level}.`;
  const doubts = sentence(reasons.join('; ') || 'too little was checked');
  return doubts.charAt(0).toUpperCase() + doubts.slice(1);
}

export function explainDisagreement({ overallVerdict, gate, issues }: Verdict): string {
  const ships = overallVerdict === 'Ship it';
  if (ships && gate.status === 'inconclusive') return 'The chair would approve, but that does not replace the check.';
  if (!overallVerdict || gate.status === 'inconclusive' || ships === (gate.status === 'pass')) return '';
  const isProved = issues.some(({ id, proof }) => proof?.status === 'reproduced' && gate.blocking.includes(id));
  const cause = isProved ? 'a script reproduced' : 'the votes found';
  return ships
    ? `The chair and the gate disagree: the chair said “Ship it”, but ${cause} a blocking issue.`
    : `The chair and the gate disagree: the chair asks for changes, but no recommended issue reaches ${gate.failOn} level.`;
}

export function noteView({ kind, what, why, effect, remedy = '' }: Omit<Note, 'channel'>, name: Namer): NoteView {
  const detail = [why, effect].map(sentence).join(' ').trim();
  return { kind, what: name(sentence(what)), detail: name(detail), remedy: name(oneLine(remedy)) };
}

/** What the rest of the verdict shows to have gone wrong, where no note of the run says so. */
function impliedNotes({
  runStats,
  seatLoss,
  degrades,
  materialTruncated,
  coverage,
  intent,
}: Verdict): Omit<Note, 'channel'>[] {
  const notes: Omit<Note, 'channel'>[] = [];
  const add = (kind: Note['kind'], what: string, why: string, effect: string): number =>
    notes.push({ kind, what, why, effect });
  if (seatLoss && !degrades?.length) {
    const lost = [
      ...seatLoss.deadBenchSeats,
      ...(seatLoss.criticSeated ? [] : [seatLoss.criticRequested ?? []].flat()),
    ];
    if (lost.length > 0) add('degrade', `No ${workOf(intent)} from ${lost.join(', ')}`, seatLoss.reason ?? '', '');
  }
  if (materialTruncated && !coverage && !degrades?.some((note) => note.channel === 'material-truncated')) {
    add('degrade', 'Part of the material was left out', 'It was over the size limit', 'That part was not reviewed');
  }
  for (const { seat, model, repairRefused, findingsUnverified } of runStats) {
    const who = seat ?? model;
    if (repairRefused) {
      add(
        'info',
        `The repair of the ${workOf(intent)} by ${who} was refused`,
        repairRefused.detail,
        'Only the findings that could be read are counted',
      );
    } else if (findingsUnverified) {
      const why = 'The findings of the original could not be counted';
      add('info', `The ${workOf(intent)} by ${who} was repaired`, why, 'The repair may have added or dropped some');
    }
  }
  return notes;
}

export function noteViews(verdict: Verdict, name: Namer): NoteView[] {
  return [...(verdict.degrades ?? []), ...impliedNotes(verdict)].map((note) => noteView(note, name));
}

/** Without the notes that repeat what a report's opening says of the gate and the files. */
export function furtherNoteViews(verdict: Verdict, name: Namer): NoteView[] {
  const repeats = [
    'gate-inconclusive',
    ...(verdict.coverage ? ['material-omitted', 'material-truncated', 'material-encoding'] : []),
  ];
  return noteViews(
    { ...verdict, degrades: verdict.degrades?.filter(({ channel }) => !repeats.includes(channel)) },
    name,
  );
}
