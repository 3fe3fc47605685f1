// Holds a model's repair of a review to what could be read of the original.
import { groupBy } from '../collections.ts';
import type { ReviewFinding } from '../documents/scoring/finding.ts';
import { severityRank, worstSeverity } from '../scoring/tiers.ts';
import type { ReplyError } from './reading.ts';
import { numbered, type ReviewReading, type ReviewReply, wordsOf } from './review.ts';

/** The repair's findings, with each sound finding of the original as its author wrote it, in its place or at the end. */
function withSoundFindings(original: ReviewReading, repaired: ReviewReading): ReviewReply {
  const waiting = groupBy(original.sound.findings, ({ claim }) => wordsOf(claim));
  const findings = repaired.sound.findings.map((finding): ReviewFinding => {
    const sound = waiting.get(wordsOf(finding.claim))?.shift();
    return sound
      ? { ...sound, severity: worstSeverity([sound.severity, finding.severity]) ?? sound.severity }
      : finding;
  });
  const overall = repaired.sound.overall || original.sound.overall;
  return { overall, findings: numbered([...findings, ...[...waiting.values()].flat()]) };
}

/** The reading that counts after a repair. One that cannot be read changes nothing. */
export function withRepair(held: ReviewReading, repaired: ReviewReading): ReviewReading {
  if (!repaired.ok) return held;
  const review = withSoundFindings(held, repaired);
  return { ...repaired, value: review, sound: review };
}

/** Why a repair that reads well still cannot stand for the original. */
export function objectionToRepair(original: ReviewReading, repaired: ReviewReading): ReplyError | null {
  const { findingCount, leastCount, worst } = original;
  const count = repaired.sound.findings.length;
  const merged = withSoundFindings(original, repaired).findings;
  if (findingCount === null ? count < Math.min(leastCount, 1) || merged.length < leastCount : count !== findingCount) {
    const before = findingCount ?? `at least ${leastCount}`;
    return {
      code: 'REPAIR_CHANGED_FINDING_COUNT',
      detail: `The review has ${before} findings, and the repair ${count}.`,
    };
  }
  if (worst && !merged.some(({ severity }) => severityRank(severity) <= severityRank(worst))) {
    return { code: 'REPAIR_LOWERED_SEVERITY', detail: `The review has a ${worst} finding, and the repair has none.` };
  }
  return null;
}
