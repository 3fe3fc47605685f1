import * as z from 'zod';

const cleanedRunSchema = z.object({
  id: z.string(),
  type: z.enum(['run', 'wave', 'council-run']),
  title: z.string(),
  status: z.string(),
  endedAt: z.string(),
  /** The directories of its waves and legs, or of the session itself. */
  sessions: z.number(),
  bytes: z.number(),
  /** The files that stay because they hold decisions. */
  kept: z.array(z.string()),
});
export type CleanedRun = z.infer<typeof cleanedRunSchema>;

export const cleanDocumentSchema = z
  .object({
    schemaVersion: z.literal(2),
    type: z.literal('clean'),
    /** False when `runs` only says what would be removed. */
    removed: z.boolean(),
    olderThanDays: z.number(),
    runs: z.array(cleanedRunSchema),
    /** Runs that are old enough, and stay because they can be resumed. */
    unfinished: z.array(z.string()),
  })
  .meta({ title: 'clean' });
export type CleanDocument = z.infer<typeof cleanDocumentSchema>;
