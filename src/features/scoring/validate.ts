import type { ReviewValidation } from '../../domain/documents/scoring/review-validation.ts';
import { readReview } from '../../domain/replies/review.ts';
import { readReviewStrictly } from '../../domain/replies/strict-review.ts';
import { readUserText } from '../../store/files/user-file.ts';

/** Checks a review against the findings format. */
function validateReview(text: string): ReviewValidation {
  const envelope = { schemaVersion: 2, type: 'council-validate' } as const;
  const strict = readReviewStrictly(text);
  if (strict.ok) return { ...envelope, ok: true, findings: strict.value.findings, errors: [] };
  return { ...envelope, ok: false, findings: [], errors: strict.errors, mendable: readReview(text).ok };
}

export function validateReviewFile(path: string): ReviewValidation {
  return validateReview(readUserText(path, 'The review'));
}
