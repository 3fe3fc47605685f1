// Stage 2: each seat that reviewed judges the others' reviews, blind.

import type { Note } from '../../documents/note.ts';
import type { Adjudication, Ranking } from '../../documents/scoring/tally-input.ts';
import type { RunStop } from '../../leg/plan.ts';
import { judgementShape, judgePrompt } from '../../prompts/judge.ts';
import { fitToWindow } from '../../prompts/reviews.ts';
import { type Judgement, readJudgement } from '../../replies/judgement.ts';
import type { Reading } from '../../replies/reading.ts';
import { judgementReplySchema } from '../../replies/reply-schemas.ts';
import { workOf } from '../../scoring/scales.ts';
import type { StageLog } from '../../wave/plan.ts';
import type { StageConclusion, StagePlan } from '../../wave/stage.ts';
import { wasTooLong } from '../failures.ts';
import { answerFiles } from '../files.ts';
import { healNote, whyStillLost } from '../losses.ts';
import { isAccountedFor, mergeStageResults, shortenedNotes, stageStatus } from '../merge-stage-results.ts';
import { settingOf } from '../plan.ts';
import { type RepairRules, repairsDue, whyUnusable } from '../repair.ts';
import { ceilingError } from '../resume-hints.ts';
import { readSeatReply, retryWave, type SeatReply } from '../retries.ts';
import { legRows, replyRows, withJudging } from '../run-stats.ts';
import { twinId } from '../seats.ts';
import { STAGES } from '../stage-table.ts';
import type { CouncilState, Review } from '../state.ts';
import { councilWave, legOf, stageTerms } from '../waves.ts';
import { missingVoteRules } from './missing-votes.ts';
import { reviewsCutToLoneFindings, skippedStage } from './quick.ts';

const { calls } = STAGES.stage2;
const REPAIRS = 2;

type Judged = SeatReply<Reading<Judgement>>;

function votesOf({ member: { seat }, repair }: Judged): Adjudication[] {
  const votes = repair?.reading.ok ? repair.reading.value.adjudications : [];
  return votes.map(({ id, ...vote }) => ({ findingId: id, judge: seat.alias, seat: twinId(seat), ...vote }));
}

function rankingOf({ member: { seat }, repair }: Judged, reviews: readonly Review[]): Ranking[] {
  if (!repair?.reading.ok) return [];
  const { ranking } = repair.reading.value;
  const seats = new Map(reviews.map((review) => [review.label, review.seat]));
  const named = <Name>(name: (label: string) => Name): (Name | Name[])[] =>
    ranking.map((entry) => (Array.isArray(entry) ? entry.map(name) : name(entry)));
  const order = named((label) => seats.get(label)?.alias ?? label);
  const orderSeats = named((label) => twinId(seats.get(label) ?? seat) ?? null);
  const hasTwins = orderSeats.flat().some(Boolean);
  return [{ judge: seat.alias, seat: twinId(seat), order, orderSeats: hasTwins ? orderSeats : undefined }];
}

function droppedNote(log: StageLog, judged: Judged, { plan }: CouncilState): Note {
  const { member, waveId, loss, leg, repair } = judged;
  const { id } = member.seat;
  return {
    kind: 'degrade',
    channel: 'stage2-judge',
    what: `Judge ${id} was dropped`,
    why: loss && !repair ? whyStillLost(log, loss) : whyUnusable(log, waveId, member, judged),
    effect: `Its ranking and votes are missing, and its own ${workOf(plan.intent)} still counts`,
    remedy: leg?.remedy ?? loss?.leg?.remedy,
    data: { seat: id },
  };
}

function thinNote(usable: number, { plan }: CouncilState): Note {
  return {
    kind: 'degrade',
    channel: 'thin-cross-review',
    what: 'The cross-review is thin',
    why: usable === 0 ? 'no judge could be used' : 'only one judge could be used',
    effect: `The tiers rest on few votes${plan.intent ? '' : ', and the gate cannot pass'}`,
  };
}

function conclude(
  before: CouncilState,
  all: readonly Judged[],
  log: StageLog,
  stop: RunStop | null,
): StageConclusion<CouncilState> {
  const { plan } = before;
  const usable = all.filter(({ repair }) => repair?.reading.ok).length;
  // A quick run's judges saw only parts of some reviews, so their order says nothing of the seats.
  const rankings = plan.quick ? [] : all.flatMap((judged) => rankingOf(judged, before.reviews));
  const notes = all.flatMap((judged) => {
    const { leg, loss, repair } = judged;
    if (repair?.reading.ok) return loss ? healNote(loss, 'judge') : [];
    return (loss ? stop === 'abort' : isAccountedFor(leg, stop)) ? [] : droppedNote(log, judged, before);
  });
  const unaffordable = all.every(({ leg, loss }) => !loss && leg?.stoppedBy === 'ceiling');
  if (usable < 2 && !plan.quick && stop !== 'abort' && !unaffordable) notes.push(thinNote(usable, before));
  const runStats = all.reduce(
    (rows, { member, repair }) => withJudging(rows, member.seat, repair?.conformance ?? 'none'),
    before.runStats,
  );
  const rows = all.flatMap((judged) => {
    const own = replyRows(judged, 'judge');
    return [...legRows(judged.loss?.leg, own.length > 0 ? 'superseded' : 'judge'), ...own];
  });
  const next = { ...before, runStats, rankings, adjudications: all.flatMap(votesOf) };
  const state = mergeStageResults(next, log, stop, { name: 'The cross-review', hadWork: true, notes, rows });
  const files = answerFiles(plan, calls.answerPrefix, all);
  if (!unaffordable) return { status: stageStatus(log, all.length, usable), state, files };
  const message = `The cost ceiling left no room for the cross-review. The ${workOf(plan.intent)}s are in ${plan.runDir}.`;
  return { status: 'error', state: { ...state, error: ceilingError(plan, message, log.legs) }, files };
}

export function judgeStage(state: CouncilState): StagePlan<CouncilState> {
  const { plan } = state;
  const reviews = plan.quick ? reviewsCutToLoneFindings(state) : state.reviews;
  const isShown = ({ findings }: Review): boolean => !plan.quick || findings.length > 0;
  const judges = reviews.flatMap(({ author, label }, own) => {
    // Rotated, so that each review stands in each position once.
    const others = [...reviews.slice(own + 1), ...reviews.slice(0, own)].filter(isShown);
    return author && (others.length > 0 || !plan.quick) ? { speaker: author, ownLabel: label, others } : [];
  });
  if (plan.quick && judges.length === 0) return skippedStage('stage2', state);
  const terms = stageTerms(
    plan,
    calls,
    judges.map(({ speaker }) => speaker),
  );
  const ballots = judges.map(({ speaker, ownLabel, others }) => {
    const labels = others.map((review) => review.label);
    const findingIds = others.flatMap((review) => review.findings.map((finding) => finding.id));
    const responseSchema = judgementReplySchema(labels, findingIds);
    const ballot = { labels, findingIds, ownLabel };
    const rules: RepairRules<Reading<Judgement>> = {
      plan,
      speaker,
      terms,
      name: `q${speaker.seat.position}`,
      limit: REPAIRS,
      shape: judgementShape(others, plan.intent),
      responseSchema,
      read: (text) => readJudgement(text, ballot),
      ...missingVoteRules(plan, speaker, others),
    };
    const fitted = fitToWindow(others, speaker.route, (shown) => judgePrompt(shown, settingOf(plan)));
    return { speaker, role: 'judge' as const, responseSchema, rules, ...fitted };
  });
  const wave = councilWave(plan, 's2', ballots, terms);
  const replies = (log: StageLog): Judged[] =>
    ballots.map(({ speaker, rules }) => readSeatReply(log, wave.waveId, calls, { ...rules, speaker }));
  const shortened = (log: StageLog): Note[] =>
    ballots.flatMap((ballot) => {
      const sent = wasTooLong(legOf(log, wave.waveId, ballot.speaker)) ? ballot.shorter() : ballot;
      return shortenedNotes(`Judge ${ballot.speaker.seat.id}`, sent?.shortened);
    });
  return {
    name: 'stage2',
    files: { 'bundle-stage2.md': judgePrompt(reviews.filter(isShown), settingOf(plan)) },
    waves: [wave],
    repairs: (log) => repairsDue(replies(log)),
    retryUnits: (log) => retryWave(plan, log, { name: 's2', assignments: ballots }, calls, terms),
    conclude: (log, stop) =>
      conclude({ ...state, notes: [...state.notes, ...shortened(log)] }, replies(log), log, stop),
  };
}
