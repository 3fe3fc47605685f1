// What every stage takes from its legs, whatever they were asked.

import type { RunStat } from '../documents/council/run-stat.ts';
import type { Note } from '../documents/note.ts';
import { moreTime } from '../leg/ending.ts';
import type { Limits, RunStop } from '../leg/plan.ts';
import type { LegResult } from '../leg/result.ts';
import { adviceFor } from '../options/advice.ts';
import { option } from '../options/options.ts';
import { phrase } from '../phrase.ts';
import type { Fitted } from '../prompts/fit.ts';
import type { StageLog } from '../wave/plan.ts';
import type { StageStatus } from '../wave/stage.ts';
import type { CouncilState } from './state.ts';

const nameOf = (leg: LegResult): string => leg.seat?.id ?? leg.modelInput;
const isCutShort = (leg: LegResult): boolean => leg.truncated && leg.status === 'complete';

function triesOf(leg: LegResult, legs: readonly LegResult[]): LegResult[] {
  return legs.filter((other) => nameOf(other) === nameOf(leg) && other.role === leg.role);
}

function outcomeOf(leg: LegResult, legs: readonly LegResult[]): string {
  if (leg.status === 'complete') return 'The run went on';
  return triesOf(leg, legs).some(({ status }) => status === 'complete')
    ? 'Another try answered'
    : 'It gave no answer in the end';
}

function notesOfLeg(leg: LegResult, legs: readonly LegResult[], { face }: Limits): Note[] {
  const data = { seat: leg.seat?.id, legId: leg.legId };
  const who = `${nameOf(leg)} (${leg.role})`;
  const outcome = outcomeOf(leg, legs);
  const notes = leg.notices.map(
    (why): Note => ({ kind: 'info', channel: 'leg-notice', what: who, why, effect: outcome, data }),
  );
  if (leg.fallback) {
    const why = `${leg.fallback.from} reported ${leg.fallback.reason}`;
    const effect = 'The seat keeps its name';
    notes.push({ kind: 'info', channel: 'leg-fallback', what: `${who} fell back to ${leg.model}`, why, effect, data });
  }
  // Each try at a repair is apt to be cut like the one before, and one note says it for all.
  if (isCutShort(leg) && leg === triesOf(leg, legs).find(isCutShort)) {
    const what = `The reply of ${who} is cut short`;
    const why = 'it reached the output cap';
    const effect = 'What came is kept';
    const remedy = adviceFor(face, phrase`Raise outputBudget in config.json, or ${option('maxCost')}`);
    notes.push({ kind: 'info', channel: 'output-truncated', what, why, effect, remedy, data });
  }
  if (leg.late && leg.stoppedBy !== 'abort') {
    const what = `An answer of ${who} came late`;
    const why = 'its leg had already been given up';
    notes.push({
      kind: 'degrade',
      channel: 'seat-unbound',
      what,
      why,
      effect: 'It is billed once, and not used',
      data,
    });
  }
  return notes;
}

function refusalNote(refused: readonly LegResult[], { role, waveId, reason, remedy }: LegResult): Note {
  const seats = refused.map(nameOf);
  return {
    kind: 'degrade',
    channel: role === 'chair' ? 'chair-skipped-cost-ceiling' : 'budget-refusal',
    what: `The cost ceiling stopped ${seats.join(', ')} (${role})`,
    why: reason?.replace('BUDGET_EXCEEDED: ', '') ?? '',
    effect: refused.some(({ calls }) => calls.length > 0) ? 'No further call was made' : 'That call was not made',
    remedy,
    data: { seats, waveId },
  };
}

function deadlineNote(work: string, cut: readonly LegResult[], limits: Limits): Note {
  const seats = cut.map(nameOf);
  return {
    kind: 'degrade',
    channel: 'deadline',
    what: seats.length > 0 ? `${work} was cut short for ${seats.join(', ')}` : `${work} was skipped`,
    why: 'the deadline passed',
    effect: 'The run ends with what it has',
    remedy: moreTime('deadlineMinutes', limits),
    data: { seats },
  };
}

export interface StageWork {
  /** As in "The cross-review". */
  name: string;
  /** Whether the stage had any call to make. */
  hadWork: boolean;
  notes: Note[];
  rows: RunStat[];
}

export function mergeStageResults(
  state: CouncilState,
  log: StageLog,
  stop: RunStop | null,
  work: StageWork,
): CouncilState {
  // By id, so that the order in which legs landed leaves no trace.
  const legs = log.legs.toSorted((a, b) => a.legId.length - b.legId.length || (a.legId < b.legId ? -1 : 1));
  const notes = [...state.notes, ...work.notes, ...legs.flatMap((leg) => notesOfLeg(leg, legs, state.plan.limits))];
  const budgetRefusals = [...state.budgetRefusals];
  const refused = legs.filter((leg) => leg.stoppedBy === 'ceiling');
  for (const first of refused) {
    const inWave = refused.filter((leg) => leg.waveId === first.waveId);
    if (inWave[0] !== first) continue;
    notes.push(refusalNote(inWave, first));
    const models = inWave.map((leg) => leg.modelInput);
    budgetRefusals.push({ waveId: first.waveId ?? '', models, reason: 'max-cost', at: first.completedAt });
  }
  const cut = legs.filter((leg) => leg.stoppedBy === 'deadline');
  if (cut.length > 0 || (stop === 'deadline' && work.hadWork && log.waves.length === 0)) {
    notes.push(deadlineNote(work.name, cut, state.plan.limits));
  }
  return {
    ...state,
    notes,
    budgetRefusals,
    legs: [...state.legs, ...legs],
    runStats: [...state.runStats, ...work.rows],
  };
}

/** `shortened` is that of the prompt that the reader was last sent. */
export function shortenedNotes(reader: string, shortened: Fitted['shortened'] | undefined): Note[] {
  if (!shortened) return [];
  const what = `${reader} was sent a shortened prompt`;
  const why = 'the whole would not fit its context window';
  return [{ kind: 'info', channel: 'bundle-shortened', what, why, effect: `Shortened: ${shortened.join('; ')}` }];
}

/** Whether the note on the ceiling, the deadline or the abort already tells why a leg gave nothing. */
export function isAccountedFor(leg: LegResult | undefined, stop: RunStop | null): boolean {
  if (leg?.stoppedBy === 'ceiling' || leg?.stoppedBy === 'deadline') return true;
  return stop === 'abort' || (stop === 'deadline' && !leg);
}

/** Of a stage that asked `asked` speakers and could use what `usable` of them said. */
export function stageStatus(log: StageLog, asked: number, usable: number): StageStatus {
  if (log.waves.length === 0) return 'skipped';
  return usable === asked ? 'complete' : 'partial';
}
