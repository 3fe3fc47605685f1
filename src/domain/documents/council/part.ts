import * as z from 'zod';

/** One part of a change that was too large for one prompt. */
export const partRecordSchema = z.object({
  /** From 1. Source code comes first. */
  number: z.number(),
  /** How many files it shows, whole or in part. A verdict's `coverage` names them. */
  files: z.number(),
  /** A verdict has only the last two. */
  status: z.enum(['waiting', 'running', 'reviewed', 'unreviewed']),
  /** Why it is unreviewed, as a code of `coverage`, such as `ceiling`. */
  reason: z.string().optional(),
});
export type PartRecord = z.infer<typeof partRecordSchema>;
