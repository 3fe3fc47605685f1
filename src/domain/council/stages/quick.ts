// A quick run has no cross-review. Judges see only the findings that the gate cannot settle without a vote.
import { computeTally, findingsAwaitingVotes } from '../../scoring/tally.ts';
import type { StagePlan } from '../../wave/stage.ts';
import type { CouncilState, Review } from '../state.ts';
import { tallyInput } from './tally.ts';

/** Each review in its place, with only those findings. The prose goes, since most of it is about the others. */
export function reviewsCutToLoneFindings(state: CouncilState): Review[] {
  const lone = findingsAwaitingVotes(computeTally(tallyInput(state), { failOn: state.plan.failOn ?? undefined }));
  return state.reviews.map((review) => ({
    ...review,
    prose: '',
    findings: review.findings.filter(({ id }) => lone.has(id)),
  }));
}

export function skippedStage(name: StagePlan<CouncilState>['name'], state: CouncilState): StagePlan<CouncilState> {
  return { name, files: {}, waves: [], conclude: () => ({ status: 'skipped', state, files: {} }) };
}
