import * as z from 'zod';

const fixOutcomeSchema = z.object({
  issue: z.string(),
  claim: z.string(),
  /** `skipped` is no failure: the issue was not asked for, has no fix, or has had its fix applied already. */
  status: z.enum(['applied', 'would-apply', 'refused', 'skipped']),
  /** Why it was refused or skipped. */
  reason: z.string().nullable(),
  source: z.enum(['proof', 'suggestion']).nullable(),
  /** The proof's command failed without this fix and passed with it. */
  proved: z.boolean(),
  /** The files that the fix changes, from the repository's root. */
  files: z.array(z.string()),
  /** The reproduction, when it is added as a test. */
  test: z.object({ files: z.array(z.string()), command: z.string() }).nullable(),
});
export type FixOutcome = z.infer<typeof fixOutcomeSchema>;

export const fixResultSchema = z
  .object({
    schemaVersion: z.literal(2),
    type: z.literal('fix'),
    runId: z.string(),
    dryRun: z.boolean(),
    fixes: z.array(fixOutcomeSchema),
    /** All the changes, for `git apply`. */
    patch: z.string(),
    /** 0 when no fix was refused, 2 when some were, and 1 when all were. */
    exitCode: z.number(),
  })
  .meta({ title: 'fix' });
export type FixResult = z.infer<typeof fixResultSchema>;
