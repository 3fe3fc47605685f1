// The chair's stage: the waves that the chair chart may launch, and what their results mean for the run.

import type { CouncilRun } from '../../documents/council/council-run.ts';
import type { Note } from '../../documents/note.ts';
import type { RunStop } from '../../leg/plan.ts';
import type { LegResult } from '../../leg/result.ts';
import { closingLinePrompt } from '../../prompts/chair.ts';
import type { Fitted } from '../../prompts/fit.ts';
import { readVerdictLine, verdictLine } from '../../replies/verdict-line.ts';
import { INTENTS, type Intent } from '../../scoring/scales.ts';
import { paragraphs } from '../../text/plain.ts';
import type { StageLog, WavePlan } from '../../wave/plan.ts';
import type { StageConclusion, StagePlan } from '../../wave/stage.ts';
import { wasTooLong, wroteUnasked } from '../failures.ts';
import { isAccountedFor, mergeStageResults, shortenedNotes } from '../merge-stage-results.ts';
import { legRows } from '../run-stats.ts';
import { STAGES } from '../stage-table.ts';
import type { CouncilState } from '../state.ts';
import { type Assignment, councilWave, deadReasonOf, failureOf, isAnswer, legOf, type Speaker } from '../waves.ts';
import { chairAndDeputy, packetFor } from './chair-packet.ts';
import { skippedStage } from './quick.ts';

/** The number of each step, which gives its wave id and its phase. */
const STEPS = { firstTry: 1, secondTry: 2, deputy: 3, verdictLine: 4 } as const;

interface Step {
  speaker: Speaker;
  waveId: string;
  leg: LegResult | undefined;
}

interface Walk {
  tries: Step[];
  served: (Step & { leg: LegResult }) | undefined;
  /** The call for a verdict line, if the synthesis lacks one. */
  closing: Step | undefined;
}

function stepWave({ plan }: CouncilState, number: number, assignment: Assignment): WavePlan {
  const { phase, budgetShare } = STAGES.chair.calls;
  // A resumed run repeats the chair's second try, so its first need not be repeated.
  const replay = { phase: phase + number, callAgain: number !== STEPS.firstTry };
  return councilWave(plan, `ch${number}`, [assignment], { budgetShare, replay });
}

/** What the chart did. A step that the run stopped before it began has no leg. */
function walkOf({ plan }: CouncilState, chair: Speaker, deputy: Speaker | undefined, log: StageLog): Walk {
  const stepOf = (number: number, speaker: Speaker): Step => {
    const waveId = `${plan.runId}-ch${number}`;
    return { speaker, waveId, leg: legOf(log, waveId, speaker) };
  };
  const later = [stepOf(STEPS.secondTry, chair), stepOf(STEPS.deputy, deputy ?? chair)];
  const tries = [
    stepOf(STEPS.firstTry, chair),
    ...later.filter((step) => log.waves.some(({ waveId }) => waveId === step.waveId)),
  ];
  const last = tries.at(-1);
  if (!last || !isAnswer(last.leg)) return { tries, served: undefined, closing: undefined };
  const closing = readVerdictLine(last.leg.text, plan.intent) ? undefined : stepOf(STEPS.verdictLine, last.speaker);
  return { tries, served: { ...last, leg: last.leg }, closing };
}

function attemptsOf({ tries }: Walk, log: StageLog): NonNullable<CouncilRun['chairAttempts']> {
  const made = tries.filter(({ leg, waveId }) => (leg ? leg.calls.length > 0 : deadReasonOf(log, waveId)));
  return made.map(({ speaker, waveId, leg }) => {
    const model = speaker.route.modelInput;
    if (isAnswer(leg)) return { waveId, model, outcome: 'completed', reason: null };
    const isEmpty = leg?.stoppedBy === 'silence' || leg?.calls.at(-1)?.failureClass === 'no-text';
    const outcome = leg?.status === 'timeout' ? 'timeout' : isEmpty ? 'no-output' : 'error';
    return { waveId, model, outcome, reason: failureOf(log, waveId, speaker) };
  });
}

const WORDING = {
  review: {
    noLine: "The chair's synthesis has no verdict line",
    withoutLine: 'There is no overall verdict; the tally and the report stand',
    withoutChair: 'There is no overall verdict; the tally and the report stand',
  },
  task: {
    noLine: "The chair's answer has no ANSWER line",
    withoutLine: 'The answer stands, but is not rated Converged, Split or Insufficient',
    withoutChair: "There is no joint answer; each model's own answer and the votes stand",
  },
} satisfies Record<Intent, unknown>;

function walkNotes(
  { tries, served, closing }: Walk,
  hasVerdict: boolean,
  log: StageLog,
  stop: RunStop | null,
  intent: Intent = 'review',
): Note[] {
  const [first] = tries;
  if (!first) return [];
  const name = first.speaker.route.modelInput;
  const cause = { why: failureOf(log, first.waveId, first.speaker), remedy: first.leg?.remedy };
  const failed = { kind: 'degrade', channel: 'chair-failed' } as const;
  const { noLine, withoutLine, withoutChair } = WORDING[intent];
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
    notes.push({ ...failed, what: `The chair ${name} failed`, ...cause, effect: withoutChair });
  }
  if (closing && !hasVerdict && stop !== 'abort') {
    const why = isAnswer(closing.leg)
      ? 'it gave none when asked again'
      : failureOf(log, closing.waveId, closing.speaker);
    notes.push({ ...failed, what: noLine, why, effect: withoutLine });
  }
  return notes;
}

/** The verdict is shown by itself, so a last line that only gives it is left out, as is one on the wrong scale. */
function synthesisOf(reply: string): string {
  const text = reply.trim();
  const lastLine = text.slice(text.lastIndexOf('\n') + 1);
  return lastLine.length < 60 && INTENTS.some((intent) => readVerdictLine(lastLine, intent))
    ? text.slice(0, -lastLine.length).trim()
    : text;
}

function conclude(
  state: CouncilState,
  walked: Walk,
  log: StageLog,
  stop: RunStop | null,
): StageConclusion<CouncilState> {
  const { tries, served, closing } = walked;
  const { intent } = state.plan;
  const overallVerdict = readVerdictLine((closing ?? served)?.leg?.text ?? '', intent);
  const conformance = overallVerdict ? (closing ? 'repaired' : 'clean') : 'unstructured';
  const rows = [
    ...tries.flatMap(({ leg }) =>
      isAnswer(leg) ? legRows(leg, 'chair', { wasChair: true, conformance }) : legRows(leg, 'chair-attempt'),
    ),
    ...legRows(closing?.leg, 'repair', { conformance: overallVerdict ? 'clean' : 'none' }),
  ];
  const alias = served?.speaker.route.modelInput ?? '';
  const chair = served ? { alias, synthesis: synthesisOf(served.leg.text), overallVerdict } : null;
  const notes = walkNotes(walked, overallVerdict !== null, log, stop, intent);
  const next = { ...state, chair, chairAttempts: attemptsOf(walked, log) };
  const wasCalled = log.waves.length > 0 && tries[0]?.leg?.stoppedBy !== 'ceiling';
  const output = paragraphs(served?.leg.text, overallVerdict && closing && verdictLine(overallVerdict, intent));
  return {
    status: served ? (notes.length > 0 ? 'partial' : 'complete') : wasCalled ? 'error' : 'skipped',
    state: mergeStageResults(next, log, stop, { name: "The chair's synthesis", hadWork: true, notes, rows }),
    files: served ? { 'chair-output.md': output } : {},
  };
}

export function chairStage(state: CouncilState): StagePlan<CouncilState> {
  if (state.plan.quick) return skippedStage('chair', state);
  const { chair, deputy } = chairAndDeputy(state);
  const { intent } = state.plan;
  const packet = packetFor(state, chair);
  const secondPacket = (first: LegResult | undefined): Fitted | undefined =>
    wasTooLong(first) ? packet.shorter() : packet;
  const ask = (number: number, speaker: Speaker, { prompt }: Fitted): WavePlan =>
    stepWave(state, number, { speaker, role: 'chair', prompt });

  /** What the model that wrote the synthesis was not shown. */
  function packetNotes({ tries: [first], served }: Walk): Note[] {
    if (!served) return [];
    const sent = served.speaker === chair ? secondPacket(first?.leg) : packetFor(state, served.speaker);
    return shortenedNotes('The chair', sent?.shortened);
  }

  return {
    name: 'chair',
    files: { 'chair-packet.md': packet.prompt },
    waves: [],
    chair: {
      firstTry: ask(STEPS.firstTry, chair, packet),
      secondTry: ({ legs: [first] }) => {
        const second = wroteUnasked(first) ? undefined : secondPacket(first);
        return second && ask(STEPS.secondTry, chair, second);
      },
      deputy: () => deputy && ask(STEPS.deputy, deputy, packetFor(state, deputy)),
      hasVerdict: (reply) => readVerdictLine(reply, intent) !== null,
      verdictLine: ({ legs: [speaker = chair] }, synthesis) =>
        stepWave(state, STEPS.verdictLine, { speaker, role: 'repair', prompt: closingLinePrompt(synthesis, intent) }),
    },
    conclude: (log, stop) => {
      const walk = walkOf(state, chair, deputy, log);
      return conclude({ ...state, notes: [...state.notes, ...packetNotes(walk)] }, walk, log, stop);
    },
  };
}
