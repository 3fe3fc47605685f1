// Stage 1: each seat reviews alone. A lost seat is tried once more, and an unreadable review is repaired.
import type { RunStop } from '../../leg/plan.ts';
import { REVIEW_SHAPE, reviewPrompt } from '../../prompts/review.ts';
import { REVIEW_REPLY_SCHEMA } from '../../replies/reply-schemas.ts';
import { readReview } from '../../replies/review.ts';
import type { StageLog, WavePlan } from '../../wave/plan.ts';
import type { StagePlan } from '../../wave/stage.ts';
import { lossOf, retryWaveId } from '../losses.ts';
import { type BenchSeat, type CouncilPlan, settingOf } from '../plan.ts';
import { type RepairRules, readReply } from '../repair.ts';
import type { CouncilState } from '../state.ts';
import { type Assignment, councilWave, PHASES, shareEach, type WaveTerms } from '../waves.ts';
import { concludeReviews, type ReviewReading, type SeatOutcome } from './review-conclusion.ts';

const STAGE_SHARE = 0.45;
const REPAIRS = 2;

/** The seats that launch together, and are retried together. */
interface Group {
  name: string;
  assignments: (Assignment & { speaker: BenchSeat })[];
}

/** In the order that their retries run: the bench, the critic, then each lens. */
function groupsOf(plan: CouncilPlan): Group[] {
  const group = (name: string, role: Assignment['role'], members: BenchSeat[]): Group[] => {
    if (!members[0]) return [];
    const prompt = reviewPrompt(members[0].seat, settingOf(plan));
    const assignments = members.map((speaker) => ({ speaker, role, prompt, responseSchema: REVIEW_REPLY_SCHEMA }));
    return [{ name, assignments }];
  };
  const withRole = (role: string): BenchSeat[] => plan.bench.filter(({ seat }) => seat.role === role);
  const lenses = plan.bench.filter(({ seat }) => seat.lens !== null);
  return [
    ...group('s1', 'seat', withRole('seat')),
    ...group('c1', 'critic', withRole('critic')),
    ...lenses.flatMap((member) => group(`l${member.seat.position}`, 'lens', [member])),
  ];
}

function repairRules(plan: CouncilPlan, speaker: BenchSeat, terms: WaveTerms): RepairRules<ReviewReading> {
  return {
    plan,
    speaker,
    terms,
    name: `p${speaker.seat.position}`,
    limit: REPAIRS,
    shape: REVIEW_SHAPE,
    responseSchema: REVIEW_REPLY_SCHEMA,
    read: readReview,
    objection: ({ findingCount: before }, { findingCount: after }) =>
      before === null || before === after
        ? null
        : {
            code: 'REPAIR_CHANGED_FINDING_COUNT',
            detail: `The review has ${before} findings, and the repair ${after}.`,
          },
  };
}

export function reviewStage(state: CouncilState): StagePlan<CouncilState> {
  const { plan } = state;
  const groups = groupsOf(plan);
  const budgetShare = shareEach(STAGE_SHARE, plan.bench);
  const terms = (phase: number): WaveTerms => ({ budgetShare, replay: { phase } });
  const firstWaves = groups.map(({ name, assignments }) => councilWave(plan, name, assignments, terms(PHASES.review)));
  const { silenceMs, timeoutMs } = plan.limits;
  const retryTerms = {
    budgetShare,
    replay: { phase: PHASES.retry, callAgain: true },
    limits: { ...plan.limits, silenceMs: Math.min(silenceMs * 2, timeoutMs) },
  };

  function outcomes(log: StageLog): SeatOutcome[] {
    const seats = groups.flatMap(({ name, assignments }) =>
      assignments.map(({ speaker: member }): SeatOutcome => {
        const waveId = `${plan.runId}-${name}`;
        const loss = lossOf(log, waveId, member);
        const rules = repairRules(plan, member, terms(loss ? PHASES.retry : PHASES.review));
        return { member, waveId, loss, ...readReply(log, loss ? retryWaveId(waveId) : waveId, rules) };
      }),
    );
    return seats.sort((a, b) => a.member.seat.position - b.member.seat.position);
  }

  function retryUnit(log: StageLog, { name, assignments }: Group): WavePlan[] {
    const waveId = `${plan.runId}-${name}`;
    const lost = assignments.flatMap((assignment) => {
      const loss = lossOf(log, waveId, assignment.speaker);
      return loss ? { ...assignment, retryOf: { waveId, legId: loss.leg?.legId } } : [];
    });
    return lost.length > 0 ? [councilWave(plan, retryWaveId(name), lost, retryTerms)] : [];
  }

  return {
    name: 'stage1',
    waveId: firstWaves[0]?.waveId ?? null,
    files: { 'briefing-stage1.md': reviewPrompt({ role: 'seat', lens: null }, settingOf(plan)) },
    waves: (log) => [...firstWaves, ...outcomes(log).flatMap(({ repair }) => repair?.due ?? [])],
    retryUnits: (log) => groups.flatMap((group) => retryUnit(log, group)),
    conclude: (log, stop: RunStop | null) => concludeReviews(state, outcomes(log), log, stop),
  };
}
