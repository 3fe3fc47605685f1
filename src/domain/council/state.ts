import type { CouncilRun, DebateSummary } from '../documents/council/council-run.ts';
import type { DebateRecord } from '../documents/council/debate.ts';
import type { PartRecord } from '../documents/council/part.ts';
import type { RunStat } from '../documents/council/run-stat.ts';
import type { Seat } from '../documents/council/seat.ts';
import type { Note } from '../documents/note.ts';
import type { OverallVerdict, RaisedFinding } from '../documents/scoring/finding.ts';
import type { Tally } from '../documents/scoring/tally.ts';
import type { Adjudication, Ranking, TallyInput } from '../documents/scoring/tally-input.ts';
import type { Verdict } from '../documents/scoring/verdict.ts';
import type { LegResult } from '../leg/result.ts';
import { masker } from '../prompts/blind.ts';
import type { BenchSeat, CouncilPlan } from './plan.ts';

export interface Review {
  /** As in "Review B". */
  label: string;
  seat: Seat;
  /** Null for the calling agent's own review, which no leg wrote. */
  author: BenchSeat | null;
  /** The reviewer's own words, with its model's name masked. */
  prose: string;
  /** What it comes to, in its own few words. */
  overall: string;
  /** Masked likewise; `CouncilState.findings` has them as they were written. */
  findings: RaisedFinding[];
}

/** What the council knows between two stages. Each stage takes one and gives the next. */
export interface CouncilState {
  plan: CouncilPlan;
  legs: LegResult[];
  notes: Note[];
  runStats: RunStat[];
  budgetRefusals: NonNullable<CouncilRun['budgetRefusals']>;
  reviews: Review[];
  /** The seats that have no review, with the reason. */
  absent: { seat: Seat; reason: string }[];
  findings: RaisedFinding[];
  adjudications: Adjudication[];
  rankings: Ranking[];
  /** Set once the parts of a large change have been joined. */
  parts?: PartRecord[];
  tally: Tally | null;
  debate: DebateRecord | null;
  /** The ceiling refused a step of the debate. */
  debateBlocked?: boolean;
  debateSummary?: DebateSummary;
  chair: { alias: string; synthesis: string; overallVerdict: OverallVerdict | null } | null;
  chairAttempts?: CouncilRun['chairAttempts'];
  proofs?: TallyInput['proofs'];
  verdict: Verdict | null;
  error: CouncilRun['error'];
}

export function initialCouncil(plan: CouncilPlan): CouncilState {
  return {
    plan,
    notes: plan.notes,
    legs: [],
    runStats: [],
    budgetRefusals: [],
    reviews: [],
    absent: [],
    findings: [],
    adjudications: [],
    rankings: [],
    tally: null,
    debate: null,
    chair: null,
    verdict: null,
    error: null,
  };
}

/** The seats that reviewed, and so judge. */
export function survivors(state: CouncilState): BenchSeat[] {
  return state.reviews.flatMap((review) => review.author ?? []);
}

export function tallyOf(state: CouncilState): Tally {
  if (!state.tally) throw new Error('A stage that needs the tally ran before there was one.');
  return state.tally;
}

/** Masks the names of the bench's models in a text that a seat wrote. */
export function benchMasker({ plan }: CouncilState): (text: string) => string {
  return masker(
    plan.bench.flatMap(({ route, fallbacks }) => [route, ...fallbacks]),
    plan.material.toLowerCase(),
  );
}
