import type { RunStat } from '../../documents/council/run-stat.ts';
import type { Seat } from '../../documents/council/seat.ts';
import type { Note } from '../../documents/note.ts';
import type { RaisedFinding } from '../../documents/scoring/finding.ts';
import { createEvidenceChecker } from '../../evidence/check.ts';
import { createSuggestionPlacer } from '../../evidence/suggested-edit.ts';
import type { RunStop } from '../../leg/plan.ts';
import { blindFinding, masker } from '../../prompts/blind.ts';
import type { ReviewReading, ReviewReply } from '../../replies/review.ts';
import { workOf } from '../../scoring/scales.ts';
import { paragraphs, plural, shorten } from '../../text/plain.ts';
import type { StageLog } from '../../wave/plan.ts';
import type { StageConclusion } from '../../wave/stage.ts';
import { answerFiles } from '../files.ts';
import { lossNotes } from '../losses.ts';
import { mergeStageResults } from '../merge-stage-results.ts';
import type { BenchSeat, CouncilPlan } from '../plan.ts';
import { whyUnusable } from '../repair.ts';
import { ceilingError, quorumHint } from '../resume-hints.ts';
import type { SeatReply } from '../retries.ts';
import { legRows, replyRows, rowWithoutLeg } from '../run-stats.ts';
import { CLAUDE, twinId } from '../seats.ts';
import type { CouncilState, Review } from '../state.ts';
import { failureOf } from '../waves.ts';

const QUORUM = 2;
/** Of the prose, where it stands in for a missing `overall`. */
const MOST_OVERALL_CHARS = 600;
const CLAUDE_NAMES = { modelInput: CLAUDE, model: 'anthropic/claude', wireModel: CLAUDE, gateway: 'direct' } as const;

export type SeatOutcome = SeatReply<ReviewReading>;

interface Written extends ReviewReply {
  seat: Seat;
  author: BenchSeat | null;
  prose: string;
}

function writtenReviews(plan: CouncilPlan, outcomes: readonly SeatOutcome[]): Written[] {
  const written = outcomes.flatMap(({ member, leg, repair }): Written[] => {
    if (!leg || !repair) return [];
    const { seat } = member;
    // Judges see the original's words. If part of it stayed unreadable, they see all of it.
    const prose = repair.reading.ok ? repair.original.prose : leg.text;
    return [{ seat, author: member, prose, ...repair.reading.sound }];
  });
  const seat = { id: CLAUDE, alias: CLAUDE, role: CLAUDE, lens: null, position: plan.bench.length + 1 };
  return plan.claudeReview ? [...written, { seat, author: null, ...plan.claudeReview }] : written;
}

function labelReviews(plan: CouncilPlan, outcomes: readonly SeatOutcome[]): Pick<CouncilState, 'reviews' | 'findings'> {
  const excerpts = outcomes.flatMap(({ leg }) => leg?.filesRead ?? []);
  const evidenceOf = createEvidenceChecker(plan.material, excerpts);
  const placeSuggestion = createSuggestionPlacer(plan.material, excerpts);
  const lowerCaseMaterial = plan.material.toLowerCase();
  const findings: RaisedFinding[] = [];
  const reviews = writtenReviews(plan, outcomes).map(({ seat, author, prose, overall, ...written }, index): Review => {
    const letter = String.fromCharCode(65 + index);
    const own = written.findings.map((finding) => {
      const evidence = evidenceOf(finding.quote, finding.location);
      const suggestedEdit = placeSuggestion(finding, evidence);
      const id = `${letter}${finding.id}`;
      return {
        ...finding,
        id,
        raiser: seat.alias,
        raiserSeat: twinId(seat),
        evidence,
        ...(suggestedEdit && { suggestedEdit }),
      };
    });
    for (const finding of own) findings.push(finding);
    const mask = masker(author ? [author.route, ...author.fallbacks] : [CLAUDE_NAMES], lowerCaseMaterial);
    return {
      label: `Review ${letter}`,
      seat,
      author,
      overall: overall || shorten(prose.trim(), MOST_OVERALL_CHARS),
      prose: mask(paragraphs(prose.trim(), overall && `Overall: ${overall}`)),
      findings: own.map((finding) => blindFinding(finding, mask)),
    };
  });
  return { reviews, findings };
}

function seatRows(outcome: SeatOutcome): RunStat[] {
  const { member, loss, leg, repair } = outcome;
  const { role } = member.seat;
  const unverified = repair?.conformance === 'repaired' && repair.original.findingCount === null;
  const own = replyRows(outcome, role, {
    findingsUnverified: unverified || undefined,
    findingsUnread: repair?.reading.ok === false || undefined,
    repairRefused: repair?.refusal ?? undefined,
  });
  const rows = [...legRows(loss?.leg, own.length > 0 ? 'superseded' : role), ...own];
  return rows.length > 0 ? rows : [rowWithoutLeg(member.seat, leg?.status ?? 'error', 'none')];
}

/** For what is neither a loss nor covered by a note on the ceiling or the deadline. */
function otherNotes(outcome: SeatOutcome, log: StageLog, stop: RunStop | null, { intent }: CouncilPlan): Note[] {
  const { member, waveId, loss, leg, repair } = outcome;
  const data = { seat: member.seat.id };
  const why = whyUnusable(log, waveId, member, outcome);
  if (repair?.conformance === 'unstructured') {
    const kept = repair.reading.sound.findings.length;
    const item = intent ? 'claim' : 'finding';
    const what =
      kept > 0
        ? `Only ${plural(kept, item)} of ${data.seat} could be read`
        : `No ${item}s were taken from ${data.seat}`;
    const effect = `Its prose is still ranked, but ${intent ? 'no judge votes on the rest' : 'the gate cannot pass'}`;
    const remedy = `Read its ${workOf(intent)} in the run directory, or run again with another model in that seat`;
    return [{ kind: 'degrade', channel: 'unstructured-review', what, why, effect, remedy, data }];
  }
  if (loss || leg?.stoppedBy !== 'abort' || stop === 'abort') return [];
  const what = `Seat ${data.seat} gave no ${workOf(intent)}`;
  const effect = `The council has one ${workOf(intent)} fewer`;
  return [{ kind: 'degrade', channel: 'dead-leg', what, why: 'its leg was aborted', effect, data }];
}

function quorumError(state: CouncilState, reviewed: number): CouncilState['error'] {
  const { plan, absent, legs } = state;
  const count = `${reviewed} of ${plan.bench.length} seats gave ${plan.intent ? 'an answer' : 'a review'}, and a council needs ${QUORUM}`;
  if (legs.some((leg) => leg.stoppedBy === 'ceiling' && leg.role !== 'repair')) {
    return ceilingError(plan, `The cost ceiling stopped the run: ${count}.`, legs);
  }
  const causes = [...new Set(absent.map(({ reason }) => reason.replace(/\.$/, '')))].slice(0, 3);
  const hint = quorumHint(state);
  return { code: 'COUNCIL_QUORUM', message: `Only ${count}. ${causes.join('; ')}.`, hint };
}

export function concludeReviews(
  before: CouncilState,
  outcomes: readonly SeatOutcome[],
  log: StageLog,
  stop: RunStop | null,
): StageConclusion<CouncilState> {
  const { plan } = before;
  const labelled = labelReviews(plan, outcomes);
  const absent = outcomes
    .filter(({ repair }) => !repair)
    .map(({ member, waveId }) => ({ seat: member.seat, reason: failureOf(log, waveId, member) }));
  const losses = outcomes.flatMap(({ loss }) => loss ?? []);
  const claudeRows = labelled.reviews.flatMap(({ seat, author }) =>
    author ? [] : rowWithoutLeg(seat, 'complete', 'clean'),
  );
  const state = mergeStageResults({ ...before, ...labelled, absent }, log, stop, {
    name: plan.intent ? 'The round of answers' : 'The review',
    hadWork: true,
    notes: [
      ...lossNotes(log, losses, workOf(plan.intent)),
      ...outcomes.flatMap((outcome) => otherNotes(outcome, log, stop, plan)),
    ],
    rows: [...outcomes.flatMap(seatRows), ...claudeRows],
  });
  const reviewed = outcomes.length - absent.length;
  const error = reviewed < QUORUM && stop !== 'abort' ? quorumError(state, reviewed) : null;
  const files = answerFiles(plan, 'review', outcomes);
  return { status: error ? 'error' : absent.length > 0 ? 'partial' : 'complete', state: { ...state, error }, files };
}
