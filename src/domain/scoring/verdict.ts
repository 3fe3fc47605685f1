import { CLAUDE } from '../council/seats.ts';
import type { Decision } from '../documents/scoring/decisions.ts';
import type { TalliedFinding, Tally } from '../documents/scoring/tally.ts';
import type { Verdict, VerdictFinding } from '../documents/scoring/verdict.ts';
import { benchOf, hasAnswered } from './bench.ts';
import { decisionsByFinding } from './decisions.ts';
import { hasStandings } from './street-cred.ts';
import { countTiers } from './tiers.ts';

/** What a verdict holds that its tally does not. */
export type RunOutcome = Partial<
  Pick<
    Verdict,
    'overallVerdict' | 'synthesis' | 'positions' | 'seatLoss' | 'degrades' | 'durationMs' | 'scripted' | 'debate'
  >
>;

function decided(finding: TalliedFinding, decision: Decision | undefined): VerdictFinding {
  const override = decision?.tierOverride;
  return {
    ...finding,
    tier: override?.to ?? finding.tier,
    tierOverride: override ? { from: finding.tier, ...override } : null,
    duplicateOf: decision?.duplicateOf ?? null,
    decision: decision?.decision ?? null,
    ...(decision?.reason && { reason: decision.reason }),
    applied: decision?.applied ?? false,
  };
}

function seatsReviewedOf({ meta, runStats }: Tally): Verdict['seatsReviewed'] {
  // A review that came as a file has no seat.
  const seats = benchOf(meta, runStats).filter(({ alias }) => !(meta.claudeInCouncil && alias === CLAUDE));
  const reviews = seats.flatMap(({ review }) => review ?? []);
  if (reviews.length === 0) return undefined;
  return {
    reviewed: reviews.filter((review) => hasAnswered(review) && !review.findingsUnread).length,
    unverified: reviews.filter((review) => review.findingsUnverified).length,
    refused: reviews.filter((review) => review.repairRefused).length,
    of: seats.length,
  };
}

/** Issues and the gate stay as the council left them: neither the chair nor a decision moves them. */
export function buildVerdict(tally: Tally, outcome: RunOutcome & { decisions?: readonly Decision[] } = {}): Verdict {
  const { meta } = tally;
  const { synthesis, seatLoss, degrades, durationMs, scripted, debate } = outcome;
  const decisions = decisionsByFinding(tally, outcome.decisions ?? []);
  const findings = tally.findings.map((finding) => decided(finding, decisions.get(finding.id)));
  const seatsReviewed = seatsReviewedOf(tally);
  return {
    schemaVersion: 2,
    type: 'council-verdict',
    runId: meta.runId,
    ...(meta.title && { title: meta.title }),
    runType: meta.runType ?? null,
    date: meta.date ?? null,
    chair: meta.chair ?? null,
    council: meta.models,
    ...(meta.seats && { seats: meta.seats }),
    claudeInCouncil: meta.claudeInCouncil ?? false,
    overallVerdict: outcome.overallVerdict ?? null,
    ...(synthesis && { synthesis }),
    ...(meta.intent && { intent: meta.intent, positions: outcome.positions }),
    issues: tally.issues,
    ...(tally.memory && { fixed: tally.fixed, memory: tally.memory }),
    gate: tally.gate,
    findings,
    streetCred: tally.streetCred.map(({ perJudgeRank: _, ...row }) => row),
    ranked: hasStandings(tally.streetCred),
    runStats: tally.runStats,
    tierCounts: countTiers(findings),
    ...(seatLoss && { seatLoss }),
    ...(seatsReviewed && { seatsReviewed }),
    ...(degrades?.length ? { degrades } : {}),
    ...(durationMs !== undefined && { durationMs }),
    ...(scripted && { scripted }),
    ...(debate && { debate }),
    ...(meta.quick && { quick: true }),
    ...(meta.materialTruncated && { materialTruncated: true }),
    ...(meta.coverage && { coverage: meta.coverage }),
    ...(meta.parts && { parts: meta.parts }),
  };
}
