import type { FailOn, Gate } from '../documents/scoring/gate.ts';
import type { Issue, Tally } from '../documents/scoring/tally.ts';
import { describeUnreviewed } from '../material/coverage.ts';
import type { ScoredSeat } from './bench.ts';
import { hasAnswered } from './bench.ts';
import { raiserSeatOf, severityRank } from './tiers.ts';

type Scores = Pick<Tally, 'meta' | 'judged' | 'findings' | 'issues'>;

function countReadableModels(bench: readonly ScoredSeat[], { findings }: Scores): number {
  // A seat's conformance covers its judging too, so findings on record settle the matter.
  const raisers = new Set(findings.map(raiserSeatOf));
  const isReadable = ({ id, review }: ScoredSeat): boolean =>
    raisers.has(id) || !review || (hasAnswered(review) && ['clean', 'repaired'].includes(review.conformance));
  return new Set(bench.filter(isReadable).map(({ model }) => model)).size;
}

function doubts(scores: Scores, bench: readonly ScoredSeat[], serious: readonly Issue[]): string[] {
  const unfounded = serious.filter(({ tier, evidence }) => tier === 'Confirmed' && evidence.status === 'not-found');
  return [
    !scores.judged && 'fewer than two judges cross-reviewed the findings',
    countReadableModels(bench, scores) < 2 && 'fewer than two different models gave readable findings',
    describeUnreviewed(scores.meta.coverage) ??
      (scores.meta.materialTruncated && 'the council saw only part of the material'),
    ...unfounded.map(({ id }) => `${id} is confirmed, but its quote is not in the material`),
  ].filter((reason) => typeof reason === 'string');
}

export function gateOf(scores: Scores, bench: readonly ScoredSeat[], failOn: FailOn): Gate {
  const serious = scores.issues.filter(({ severity }) => severityRank(severity) <= severityRank(failOn));
  const blocking = serious.filter(({ recommended }) => recommended).map(({ id }) => id);
  if (blocking.length > 0) return { status: 'fail', failOn, blocking };
  const reasons = doubts(scores, bench, serious);
  return reasons.length > 0
    ? { status: 'inconclusive', failOn, blocking, reasons }
    : { status: 'pass', failOn, blocking };
}
