import type { Note } from '../../documents/note.ts';
import type { OverallVerdict } from '../../documents/scoring/finding.ts';
import type { Tally } from '../../documents/scoring/tally.ts';
import type { SeatLoss } from '../../documents/scoring/verdict.ts';
import { isFromMemory } from '../../memory/recall.ts';
import { carryDecisions } from '../../scoring/carry-decisions.ts';
import { workOf } from '../../scoring/scales.ts';
import { buildVerdict } from '../../scoring/verdict.ts';
import type { StagePlan } from '../../wave/stage.ts';
import { pausedMs } from '../history.ts';
import type { CouncilPlan } from '../plan.ts';
import { legRows } from '../run-stats.ts';
import { type CouncilState, tallyOf } from '../state.ts';
import { stageWithoutCalls, tallyInput } from './tally.ts';

function closingNotes(state: CouncilState): Note[] {
  const { plan, legs } = state;
  const { gate } = tallyOf(state);
  const notes: Note[] = [];
  if (plan.failOn && gate.status === 'inconclusive') {
    const what = 'The gate is inconclusive';
    // What follows a colon is a list of files, which the note on the material has given already.
    const why = gate.reasons?.map((reason) => reason.split(': ')[0]).join('; ') ?? '';
    const remedy = gate.nextSteps?.join('; ');
    notes.push({
      kind: 'degrade',
      channel: 'gate-inconclusive',
      what,
      why,
      effect: 'It neither passes nor fails',
      remedy,
    });
  }
  const unknown = legs.flatMap((leg) => leg.calls).filter((call) => call.usage.cost.amount === null);
  if (plan.limits.maxCost !== null && unknown.length > 0) {
    notes.push({
      kind: 'degrade',
      channel: 'inexact-under-ceiling',
      what: 'The total cost is not exact',
      why: `no cost is known for some calls to ${[...new Set(unknown.map((call) => call.model))].join(', ')}`,
      effect: 'A priced call was counted at its worst case, and an unpriced model is outside the ceiling',
    });
  }
  return notes;
}

function seatLossOf({ plan, absent: dead, runStats }: CouncilState): SeatLoss | undefined {
  const unread = plan.bench.filter(({ seat }) =>
    runStats.some((row) => row.findingsUnread && (row.seat ?? row.model) === seat.id),
  );
  const absent = [
    ...dead,
    ...unread.map(({ seat }) => ({ seat, reason: `Its ${workOf(plan.intent)} could not be read` })),
  ];
  const critic = plan.bench.find(({ seat }) => seat.role === 'critic')?.seat;
  if (!critic) return undefined;
  const lost = absent.find(({ seat }) => seat.id === critic.id);
  const deadBenchSeats = absent.flatMap(({ seat }) => (seat.id === critic.id ? [] : seat.id));
  return { criticRequested: critic.alias, criticSeated: !lost, reason: lost?.reason ?? null, deadBenchSeats };
}

/** The last chair's word holds while it is about the same issues. */
function rememberedVerdict({ recall }: CouncilPlan, { issues, fixed = [] }: Tally): OverallVerdict | null {
  const isSame = fixed.length === 0 && issues.every(({ state }) => state !== 'dismissed');
  return isSame && recall?.issues.every(({ code }) => code !== 'outside') ? recall.lastVerdict : null;
}

export function verdictStage(before: CouncilState): StagePlan<CouncilState> {
  return stageWithoutCalls('verdict', ({ pauses, superseded, decided, lastCommandAtMs = 0 }) => {
    const { plan, chair } = before;
    const legs = [...before.legs, ...superseded];
    const runStats = [...before.runStats, ...superseded.flatMap((leg) => legRows(leg, 'superseded'))];
    const state = { ...before, legs, runStats };
    const input = tallyInput(state);
    // Only the chair and its legs are new since the count, and they change no score.
    const tally = { ...tallyOf(state), meta: input.meta, runStats };
    const notes = [...state.notes, ...closingNotes(state)];
    const endedAtMs = Math.max(
      Date.parse(plan.createdAt),
      lastCommandAtMs,
      ...legs.map((leg) => Date.parse(leg.completedAt)),
    );
    const decisions = decided && carryDecisions(decided, tally);
    const verdict = buildVerdict(tally, {
      decisions,
      overallVerdict: isFromMemory(plan) ? rememberedVerdict(plan, tally) : chair?.overallVerdict,
      synthesis: chair?.synthesis,
      positions:
        plan.intent && state.reviews.map(({ seat, label, overall }) => ({ seat: seat.id, label, answer: overall })),
      seatLoss: seatLossOf(state),
      degrades: notes,
      debate: state.debateSummary,
      scripted: plan.labels.scripted,
      durationMs: endedAtMs - Date.parse(plan.createdAt) - pausedMs(pauses, endedAtMs),
    });
    const files = {
      'tally-input.json': input,
      'tally.json': tally,
      'verdict.json': verdict,
      ...(decisions && { 'decisions.json': decisions }),
    };
    return { state: { ...state, tally, notes, verdict }, files };
  });
}
