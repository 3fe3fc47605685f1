import * as z from 'zod';
import { overallVerdictSchema, raisedFindingSchema } from './finding.ts';
import { anchorSchema, fileVersionSchema } from './issue-history.ts';
import { issueSchema } from './tally.ts';

const reviewedFileSchema = fileVersionSchema.extend({
  /** A hash of the bench, the options and the team's instructions under which it was reviewed. */
  settings: z.string(),
  /** The hashes of other files, and the fingerprints of denials, without which its review no longer holds. */
  needs: z.array(z.string()).optional(),
});
export type ReviewedFile = z.infer<typeof reviewedFileSchema>;

const rememberedIssueSchema = z.object({
  issue: issueSchema
    .omit({ id: true, findingIds: true, representative: true, state: true, dismissal: true })
    .extend({ fingerprint: z.string(), anchor: anchorSchema }),
  /** Its representative. */
  finding: raisedFindingSchema.omit({ id: true }),
  claims: z.array(z.string()),
  /** A hash of the whole change in which it was last raised. */
  raisedIn: z.string(),
});
export type RememberedIssue = z.infer<typeof rememberedIssueSchema>;

const fixedIssueSchema = rememberedIssueSchema.extend({
  /** Its own lines stayed as they were. */
  isFixedElsewhere: z.boolean(),
});
export type RememberedFix = z.infer<typeof fixedIssueSchema>;

/** All that one review of a branch leaves to the next. */
export const reviewMemorySchema = z
  .object({
    schemaVersion: z.literal(2),
    type: z.literal('review-memory'),
    runId: z.string(),
    /** When that review began. */
    createdAt: z.string(),
    overallVerdict: overallVerdictSchema.nullable(),
    files: z.array(reviewedFileSchema),
    issues: z.array(rememberedIssueSchema),
    /** Newest first. Each is open again if its fix is undone. */
    fixed: z.array(fixedIssueSchema).optional(),
  })
  .meta({ title: 'review-memory' });
export type ReviewMemory = z.infer<typeof reviewMemorySchema>;
