// The chair's walk: the chair, the chair again, then the best-ranked seat; and one call for a missing closing line.

import type { CouncilRun } from '../../documents/council/council-run.ts';
import type { Note } from '../../documents/note.ts';
import type { RunStop } from '../../leg/plan.ts';
import { type LegResult, wasInterrupted } from '../../leg/result.ts';
import { closingLinePrompt } from '../../prompts/chair.ts';
import { readVerdictLine } from '../../replies/verdict-line.ts';
import { paragraphs } from '../../text/plain.ts';
import type { StageLog, WavePlan } from '../../wave/plan.ts';
import type { StageConclusion, StagePlan } from '../../wave/stage.ts';
import { isAccountedFor, mergeStageResults, shortenedNote } from '../merge-stage-results.ts';
import { legRows } from '../run-stats.ts';
import type { CouncilState } from '../state.ts';
import {
  type Assignment,
  councilWave,
  deadReasonOf,
  failureOf,
  isAnswer,
  legOf,
  PHASES,
  type Speaker,
} from '../waves.ts';
import { chairAndDeputy, packetFor } from './chair-packet.ts';

/** Less than all, so that a call that fails with its cost unknown leaves something for the next. */
const STEP_SHARE = 0.7;
const CLOSING_LINE_STEP = 4;

interface Step {
  speaker: Speaker;
  wave: WavePlan;
  leg: LegResult | undefined;
}

interface Walk {
  tries: Step[];
  served: (Step & { leg: LegResult }) | undefined;
  closing: Step | undefined;
}

function stepOf(state: CouncilState, log: StageLog, number: number, assignment: Assignment): Step {
  const terms = { budgetShare: STEP_SHARE, replay: { phase: PHASES.chair + number } };
  const wave = councilWave(state.plan, `ch${number}`, [assignment], terms);
  return { speaker: assignment.speaker, wave, leg: legOf(log, wave.waveId, assignment.speaker) };
}

/** The steps so far. The last may still be running. */
function walk(state: CouncilState, assignments: readonly Assignment[], log: StageLog): Walk {
  const tries: Step[] = [];
  for (const assignment of assignments) {
    const step = stepOf(state, log, tries.length + 1, assignment);
    const { leg, speaker } = step;
    tries.push(step);
    if (isAnswer(leg)) {
      const askForLine = { speaker, role: 'repair' as const, prompt: closingLinePrompt(leg.text) };
      const closing = readVerdictLine(leg.text) ? undefined : stepOf(state, log, CLOSING_LINE_STEP, askForLine);
      return { tries, served: { ...step, leg }, closing };
    }
    const failed = leg ? !wasInterrupted(leg) : deadReasonOf(log, step.wave.waveId) !== undefined;
    if (!failed) break;
  }
  return { tries, served: undefined, closing: undefined };
}

function attemptsOf({ tries }: Walk, log: StageLog): NonNullable<CouncilRun['chairAttempts']> {
  const made = tries.filter(({ leg, wave }) => (leg ? leg.calls.length > 0 : deadReasonOf(log, wave.waveId)));
  return made.map(({ speaker, wave: { waveId }, leg }) => {
    const model = speaker.route.modelInput;
    if (isAnswer(leg)) return { waveId, model, outcome: 'completed', reason: null };
    const isEmpty = leg?.stoppedBy === 'silence' || leg?.calls.at(-1)?.failureClass === 'no-text';
    const outcome = leg?.status === 'timeout' ? 'timeout' : isEmpty ? 'no-output' : 'error';
    return { waveId, model, outcome, reason: failureOf(log, waveId, speaker) };
  });
}

function walkNotes({ tries, served, closing }: Walk, hasVerdict: boolean, log: StageLog, stop: RunStop | null): Note[] {
  const [first] = tries;
  if (!first) return [];
  const name = first.speaker.route.modelInput;
  const cause = { why: failureOf(log, first.wave.waveId, first.speaker), remedy: first.leg?.remedy };
  const failed = { kind: 'degrade', channel: 'chair-failed' } as const;
  const effect = 'There is no overall verdict; the tally, the gate and the report stand';
  const notes: Note[] = [];
  if (served && served.speaker !== first.speaker) {
    const what = `${served.speaker.route.modelInput} chaired in place of ${name}`;
    notes.push({
      kind: 'degrade',
      channel: 'chair-substituted',
      what,
      ...cause,
      effect: 'A seat judged its own council',
    });
  }
  if (!served && !isAccountedFor(first.leg, stop)) {
    notes.push({ ...failed, what: `The chair ${name} failed`, ...cause, effect });
  }
  if (closing && !hasVerdict && stop !== 'abort') {
    const why = isAnswer(closing.leg)
      ? 'it gave none when asked again'
      : failureOf(log, closing.wave.waveId, closing.speaker);
    notes.push({ ...failed, what: "The chair's synthesis has no verdict line", why, effect });
  }
  return notes;
}

/** The verdict is shown by itself, so a last line that only gives it is left out of the synthesis. */
function synthesisOf(reply: string): string {
  const text = reply.trim();
  const lastLine = text.slice(text.lastIndexOf('\n') + 1);
  return lastLine.length < 60 && readVerdictLine(lastLine) ? text.slice(0, -lastLine.length).trim() : text;
}

function conclude(
  state: CouncilState,
  walked: Walk,
  log: StageLog,
  stop: RunStop | null,
): StageConclusion<CouncilState> {
  const { tries, served, closing } = walked;
  const overallVerdict = readVerdictLine((closing ?? served)?.leg?.text ?? '');
  const conformance = overallVerdict ? (closing ? 'repaired' : 'clean') : 'unstructured';
  const rows = [
    ...tries.flatMap(({ leg }) =>
      isAnswer(leg) ? legRows(leg, 'chair', { wasChair: true, conformance }) : legRows(leg, 'chair-attempt'),
    ),
    ...legRows(closing?.leg, 'repair', { conformance: overallVerdict ? 'clean' : 'none' }),
  ];
  const alias = served?.speaker.route.modelInput ?? '';
  const chair = served ? { alias, synthesis: synthesisOf(served.leg.text), overallVerdict } : null;
  const notes = walkNotes(walked, overallVerdict !== null, log, stop);
  const next = { ...state, chair, chairAttempts: attemptsOf(walked, log) };
  const wasCalled = log.waves.length > 0 && tries[0]?.leg?.stoppedBy !== 'ceiling';
  const output = paragraphs(served?.leg.text, overallVerdict && closing && `VERDICT: ${overallVerdict}`);
  return {
    status: served ? (notes.length > 0 ? 'partial' : 'complete') : wasCalled ? 'error' : 'skipped',
    state: mergeStageResults(next, log, stop, { name: "The chair's synthesis", hadWork: true, notes, rows }),
    files: served ? { 'chair-output.md': output } : {},
  };
}

export function chairStage(before: CouncilState): StagePlan<CouncilState> {
  const { chair, deputy } = chairAndDeputy(before);
  const { prompt, shortened } = packetFor(before, chair);
  const state = shortened ? { ...before, notes: [...before.notes, shortenedNote('The chair')] } : before;
  const first: Assignment = { speaker: chair, role: 'chair', prompt };
  const assignments = [first, first];
  if (deputy) assignments.push({ speaker: deputy, role: 'chair', prompt: packetFor(state, deputy).prompt });
  return {
    name: 'chair',
    waveId: `${state.plan.runId}-ch1`,
    files: { 'chair-packet.md': prompt },
    waves: (log) => {
      const { tries, closing } = walk(state, assignments, log);
      return [...tries, ...(closing ? [closing] : [])].map((step) => step.wave);
    },
    conclude: (log, stop) => conclude(state, walk(state, assignments, log), log, stop),
  };
}
