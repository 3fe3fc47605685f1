import * as z from 'zod';
import { tierSchema } from '../scoring/finding.ts';

/** debate.json */
export const debateRecordSchema = z
  .object({
    findings: z.array(
      z.object({
        id: z.string(),
        raiser: z.string(),
        action: z.enum(['defend', 'amend', 'withdraw', 'no-response']),
        previousTier: tierSchema,
        argument: z.string().optional(),
        claim: z.string().optional(),
      }),
    ),
    revotes: z.array(
      z.object({
        judge: z.string(),
        seat: z.string().optional(),
        id: z.string(),
        verdict: z.string(),
        reason: z.string().nullable(),
        /** False for a seat's vote on its own finding. */
        applied: z.boolean(),
      }),
    ),
  })
  .meta({ title: 'council-debate' });
export type DebateRecord = z.infer<typeof debateRecordSchema>;
