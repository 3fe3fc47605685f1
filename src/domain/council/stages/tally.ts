import type { DebateSummary } from '../../documents/council/council-run.ts';
import type { TalliedFinding, Tally } from '../../documents/scoring/tally.ts';
import type { TallyInput } from '../../documents/scoring/tally-input.ts';
import { applyRecall } from '../../memory/apply-recall.ts';
import { resolvedBy } from '../../memory/questions.ts';
import { withProofs } from '../../scoring/proofs.ts';
import { computeTally } from '../../scoring/tally.ts';
import { voterOf } from '../../scoring/tiers.ts';
import type { StageConclusion, StagePlan } from '../../wave/stage.ts';
import type { RunHistory } from '../history.ts';
import { settingOf } from '../plan.ts';
import { CLAUDE } from '../seats.ts';
import type { CouncilState } from '../state.ts';

export function tallyInput(state: CouncilState): TallyInput {
  const { plan, findings, adjudications, rankings, runStats } = state;
  const seats = plan.bench.map(({ seat }) => seat);
  const claudeInCouncil = plan.claudeReview !== null;
  const meta = {
    runId: plan.runId,
    title: plan.labels.title,
    runType: 'headless',
    date: settingOf(plan).date,
    seats,
    claudeInCouncil,
    models: [...seats.map((seat) => seat.alias), ...(claudeInCouncil ? [CLAUDE] : [])],
    chair: state.chair?.alias ?? plan.chair?.modelInput ?? null,
    quick: plan.quick,
    intent: plan.intent,
    materialTruncated: plan.materialTruncated || undefined,
    coverage: plan.coverage,
    parts: state.parts,
  };
  return { meta, findings, adjudications, rankings, runStats, proofs: state.proofs };
}

export function debatable(tally: Tally | null): TalliedFinding[] {
  if (!tally?.judged) return [];
  return tally.findings.filter(({ tier }) => tier === 'Contested' || tier === 'Disputed');
}

/** A stage that only computes. */
export function stageWithoutCalls(
  name: StagePlan<CouncilState>['name'],
  conclude: (history: RunHistory) => Omit<StageConclusion<CouncilState>, 'status'>,
): StagePlan<CouncilState> {
  return {
    name,
    files: {},
    waves: [],
    conclude: (_log, _stop, history) => ({ status: 'complete', ...conclude(history) }),
  };
}

function count(state: CouncilState): Tally {
  return computeTally(tallyInput(state), { failOn: state.plan.failOn ?? undefined }, state.plan.limits.face);
}

/** The count, and in a review the issues and denials that are remembered too. */
function finalTally(state: CouncilState): Tally {
  const { recall, material, parts } = state.plan;
  if (!recall) return count(state);
  const answers = state.reviews.flatMap(({ author, prose }) => (author ? { model: author.route.model, prose } : []));
  const recalled = applyRecall(
    count(state),
    recall,
    parts?.map((part) => part.material).join('\n') ?? material,
    resolvedBy(answers),
    state.plan.limits.face,
  );
  // A remembered issue that was reproduced comes first.
  return withProofs(recalled);
}

function summariseDebate({ debate, debateBlocked }: CouncilState, final: Tally): DebateSummary {
  const { findings = [], revotes = [] } = debate ?? {};
  const having = (key: 'action' | 'previousTier', value: string): number =>
    findings.filter((finding) => finding[key] === value).length;
  return {
    enabled: true,
    outcome: debateBlocked ? 'skipped-cost-ceiling' : debate ? 'ran' : 'nothing-to-debate',
    contested: having('previousTier', 'Contested'),
    disputed: having('previousTier', 'Disputed'),
    defended: having('action', 'defend'),
    amended: having('action', 'amend'),
    withdrawn: having('action', 'withdraw'),
    noResponse: having('action', 'no-response'),
    revoteJudges: new Set(revotes.map(voterOf)).size,
    revoteApplied: revotes.filter((revote) => revote.applied).length,
    verdictChanges: final.findings.filter(({ tier, debate }) => debate && debate.previousTier !== tier).length,
  };
}

export function provisionalTallyStage(state: CouncilState): StagePlan<CouncilState> {
  return stageWithoutCalls('tally-provisional', () => {
    const tally = count(state);
    return { state: { ...state, tally }, files: { 'tally-provisional.json': tally } };
  });
}

export function tallyStage(state: CouncilState): StagePlan<CouncilState> {
  return stageWithoutCalls(state.plan.debate ? 'tally-final' : 'tally', () => {
    const tally = finalTally(state);
    const debateSummary = state.plan.debate ? summariseDebate(state, tally) : undefined;
    const files = { 'tally-input.json': tallyInput(state), 'tally.json': tally };
    return { state: { ...state, tally, debateSummary }, files };
  });
}
