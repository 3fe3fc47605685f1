// A part is reviewed, judged and debated as a small council of its own, by the same stages.

import type { PartRecord } from '../../documents/council/part.ts';
import type { RunStop } from '../../leg/plan.ts';
import type { CoverageReason } from '../../material/coverage.ts';
import { benchOf, hasAnswered } from '../../scoring/bench.ts';
import type { RunFiles, StagePlan } from '../../wave/stage.ts';
import type { CouncilPlan, PartPlan } from '../plan.ts';
import { CLAUDE, FEWEST_SEATS } from '../seats.ts';
import { tallyInput } from '../stages/tally.ts';
import type { CouncilState } from '../state.ts';
import { partFileName } from './names.ts';

export function planOfPart(plan: CouncilPlan, { number, material }: PartPlan): CouncilPlan {
  // The calling agent's review is judged once.
  const claudeReview = number === 1 ? plan.claudeReview : null;
  return { ...plan, part: number, material, claudeReview, parts: undefined, coverage: undefined, notes: [] };
}

/** The stage as it runs in a part, where its files carry the part's number. */
export function stageInPart(stage: StagePlan<CouncilState>, part: number | undefined): StagePlan<CouncilState> {
  if (part === undefined) return stage;
  const renamed = (files: RunFiles): RunFiles =>
    Object.fromEntries(Object.entries(files).map(([name, content]) => [partFileName(name, part), content]));
  return {
    ...stage,
    part,
    files: renamed(stage.files),
    conclude(...results) {
      const conclusion = stage.conclude(...results);
      return { ...conclusion, files: renamed(conclusion.files) };
    },
  };
}

/** Two seats must have given readable reviews, and they must be different models if the bench has two. */
function wasReadByEnoughSeats(state: CouncilState): boolean {
  const readers = benchOf(tallyInput(state).meta, state.runStats).filter(
    ({ review }) => review && review.role !== CLAUDE && hasAnswered(review) && !review.findingsUnread,
  );
  const benchModels = new Set(state.plan.bench.map(({ route }) => route.model.replace(/^openrouter\//, '')));
  const models = new Set(readers.map(({ model }) => model));
  return readers.length >= FEWEST_SEATS && models.size >= Math.min(FEWEST_SEATS, benchModels.size);
}

/** Each part needs the evidence that the gate asks of a whole review. Undefined for one that has it. */
export function whyUnreviewed(state: CouncilState, stop: RunStop | null): CoverageReason | undefined {
  const wasRead = wasReadByEnoughSeats(state);
  if (wasRead && (state.plan.quick || state.rankings.length >= FEWEST_SEATS)) return undefined;
  if (state.legs.some(({ stoppedBy }) => stoppedBy === 'ceiling')) return 'ceiling';
  if (stop) return stop === 'abort' ? 'aborted' : 'deadline';
  return wasRead ? 'too-few-judges' : 'too-few-seats';
}

export function partRecord({ number, paths }: PartPlan, reason: CoverageReason | undefined): PartRecord {
  return { number, files: paths.length, status: reason ? 'unreviewed' : 'reviewed', reason };
}
