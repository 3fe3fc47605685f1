// Stage 1: each seat reviews alone. A lost seat is tried once more, and an unreadable review is repaired.

import type { RunStop } from '../../leg/plan.ts';
import { reviewPrompt, seatWording } from '../../prompts/review.ts';
import { REVIEW_REPLY_SCHEMA } from '../../replies/reply-schemas.ts';
import { type ReviewReading, readReview } from '../../replies/review.ts';
import { objectionToRepair, withRepair } from '../../replies/review-repair.ts';
import type { StageLog } from '../../wave/plan.ts';
import type { StagePlan } from '../../wave/stage.ts';
import { waveIdIn } from '../parts/names.ts';
import { type BenchSeat, type CouncilPlan, settingOf } from '../plan.ts';
import { type RepairRules, repairsDue } from '../repair.ts';
import { readSeatReply, retryWave, type SeatGroup } from '../retries.ts';
import { STAGES } from '../stage-table.ts';
import type { CouncilState } from '../state.ts';
import { type Assignment, councilWave, stageTerms, type WaveTerms } from '../waves.ts';
import { concludeReviews, type SeatOutcome } from './review-conclusion.ts';

const { calls } = STAGES.stage1;
const REPAIRS = 2;

/** In the order that their retries run: the bench, the critic, then each lens. */
function groupsOf(plan: CouncilPlan): SeatGroup[] {
  const group = (name: string, role: Assignment['role'], members: BenchSeat[]): SeatGroup[] => {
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
    shape: seatWording(settingOf(plan)).shape,
    responseSchema: REVIEW_REPLY_SCHEMA,
    read: readReview,
    objection: objectionToRepair,
    combine: withRepair,
  };
}

export function reviewStage(state: CouncilState): StagePlan<CouncilState> {
  const { plan } = state;
  const groups = groupsOf(plan);
  const terms = stageTerms(plan, calls, plan.bench);

  function outcomes(log: StageLog): SeatOutcome[] {
    const seats = groups.flatMap(({ name, assignments }) =>
      assignments.map(({ speaker }) =>
        readSeatReply(log, waveIdIn(plan, name), calls, { ...repairRules(plan, speaker, terms), speaker }),
      ),
    );
    return seats.sort((a, b) => a.member.seat.position - b.member.seat.position);
  }

  return {
    name: 'stage1',
    files: { 'briefing-stage1.md': reviewPrompt({ role: 'seat', lens: null }, settingOf(plan)) },
    waves: groups.map(({ name, assignments }) => councilWave(plan, name, assignments, terms)),
    repairs: (log) => repairsDue(outcomes(log)),
    retryUnits: (log) => groups.flatMap((group) => retryWave(plan, log, group, calls, terms)),
    conclude: (log, stop: RunStop | null) => concludeReviews(state, outcomes(log), log, stop),
  };
}
