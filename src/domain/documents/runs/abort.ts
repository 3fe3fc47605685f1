import * as z from 'zod';

export const abortDocumentSchema = z
  .object({
    schemaVersion: z.literal(2),
    type: z.literal('abort'),
    /** Something stopped, or the scope is `all`. */
    ok: z.boolean(),
    /** A council counts as a wave, and a leg as a session. */
    scope: z.enum(['session', 'wave', 'all']),
    taskId: z.string().nullable(),
    /** The runs and legs that were seen to stop. */
    aborted: z.array(z.string()),
    count: z.number(),
    /** Asked to stop, and still running when the wait was over. The request stands. */
    pending: z.array(z.string()),
    /** Of `taskId`, after the wait. */
    status: z.string().nullable(),
    message: z.string(),
  })
  .meta({ title: 'abort' });
export type AbortDocument = z.infer<typeof abortDocumentSchema>;
