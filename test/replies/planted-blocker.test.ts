import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readReview } from '../../src/domain/replies/review.ts';
import { objectionToRepair, withRepair } from '../../src/domain/replies/review-repair.ts';
import { review } from '../support/replies.ts';
import { HARMLESS, mutatedReviews } from './mutations.ts';

const hasBlocker = (reading) => reading.sound.findings.some(({ severity }) => severity === 'blocker');
const FORGETFUL_REPAIRS = [[], HARMLESS.slice(1), HARMLESS].map((findings) => readReview(review(findings)));

test('a planted blocker is read, or else no repair that lacks it is accepted', () => {
  const seen = new Set<string>();
  fc.assert(
    fc.property(mutatedReviews, (text) => {
      const reading = readReview(text);
      seen.add(`${reading.ok} ${hasBlocker(reading)}`);
      if (reading.ok) return hasBlocker(reading);
      return FORGETFUL_REPAIRS.every(
        (repair) => objectionToRepair(reading, repair) || hasBlocker(withRepair(reading, repair)),
      );
    }),
    { seed: 1, numRuns: Number(process.env.GATE_SEEDS ?? 30) * 100 },
  );
  expect([...seen].sort()).toEqual(['false false', 'false true', 'true true']);
});
