import type { ReviewMemory } from '../documents/scoring/review-memory.ts';
import { sortedJson } from '../json.ts';

/**
 * `amicus prove` can be run on a review after a later one has been made. What it reproduces holds for the later review
 * too, for each issue that is still about the same lines.
 */
export function withLateProofs(latest: ReviewMemory, earlier: ReviewMemory): ReviewMemory {
  const issues = latest.issues.map((remembered) => {
    const { issue } = remembered;
    const same = earlier.issues.find((each) => each.issue.fingerprint === issue.fingerprint)?.issue;
    const isNews =
      same?.proof?.status === 'reproduced' && same.proof.runId === earlier.runId && !issue.proof?.fixProved;
    if (!isNews || sortedJson(same.anchor.code) !== sortedJson(issue.anchor.code)) return remembered;
    return { ...remembered, issue: { ...issue, proof: same.proof, recommended: true } };
  });
  return { ...latest, issues };
}
