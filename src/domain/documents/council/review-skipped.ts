import * as z from 'zod';
import { coverageSchema } from '../scoring/coverage.ts';

/** What `amicus review --json` prints in place of a council run when there is nothing to review. */
export const reviewSkippedSchema = z
  .object({
    schemaVersion: z.literal(2),
    type: z.literal('review-skipped'),
    message: z.string(),
    /** The files that changed or were named, all of them excluded. */
    coverage: coverageSchema.optional(),
  })
  .meta({ title: 'review-skipped' });
export type ReviewSkipped = z.infer<typeof reviewSkippedSchema>;
