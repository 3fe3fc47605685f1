// What an issue holds so that a later review can know it again.
import * as z from 'zod';
import { severitySchema } from './finding.ts';

export const fileVersionSchema = z.object({ path: z.string(), hash: z.string() });

/** The code that an issue is about. */
export const anchorSchema = z.object({
  path: z.string().optional(),
  /** The quoted lines, without spare white space. A line that the change removes starts with "-| ". */
  code: z.array(z.string()),
  /** Only for code that stands several times in its file: how often, and a hash of the lines around this copy. */
  repeated: z.object({ copies: z.number(), around: z.string() }).optional(),
  /** Only when there is no `code`: the changed files that the issue may be about. */
  files: z.array(fileVersionSchema).optional(),
});
export type Anchor = z.infer<typeof anchorSchema>;

/** One line of .amicus/dismissed.jsonl. */
export const dismissalSchema = z
  .object({
    fingerprint: z.string(),
    severity: severitySchema,
    /** The issue in the words of each seat that raised it, the best first. */
    claims: z.array(z.string()),
    reason: z.string().optional(),
    /** Where the code stood then. */
    line: z.number().optional(),
    ...anchorSchema.shape,
  })
  .meta({ title: 'dismissal' });
export type Dismissal = z.infer<typeof dismissalSchema>;

/** The fields that a review adds to an issue. A council on a briefing has none of them. */
export const issueHistorySchema = z
  .object({
    /** The same in every review of the branch, though lines move and the wording changes. */
    fingerprint: z.string(),
    /** `open` was found by an earlier review. `dismissed` was denied, and is never recommended. */
    state: z.enum(['new', 'open', 'dismissed']),
    /** The run that found it. */
    firstRunId: z.string(),
    anchor: anchorSchema,
    /** No other model voted on a finding of this severity, so a gate at that level cannot pass. */
    unvotedAt: severitySchema,
    /** The denial that dismisses it, and whether the issue would be recommended without that. */
    dismissal: dismissalSchema
      .pick({ fingerprint: true, claims: true, reason: true })
      .extend({ wasRecommended: z.boolean() }),
  })
  .partial();

/** An issue of the last review that is gone. */
export const fixedIssueSchema = z.object({
  fingerprint: z.string(),
  severity: severitySchema,
  recommended: z.boolean(),
  claim: z.string(),
  /** Where it last stood. */
  path: z.string().optional(),
  line: z.number().optional(),
});
export type FixedIssue = z.infer<typeof fixedIssueSchema>;

/** How a review used its memory. */
export const memoryUseSchema = z.object({
  lastRunId: z.string().nullable(),
  /** The files that the seats were sent. With none, no model was called. */
  sentFiles: z.number(),
  /** The files that this bench had already reviewed as they are now. */
  unchangedFiles: z.number(),
  /** The files that were sent got all the reviews and judgements that the gate asks for. */
  checked: z.boolean(),
});
