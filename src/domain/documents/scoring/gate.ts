import * as z from 'zod';
import { FAIL_ON } from '../../scoring/scales.ts';

export const gateSchema = z.object({
  status: z.enum(['pass', 'fail', 'inconclusive']),
  failOn: z.enum(FAIL_ON),
  /** Issue ids. */
  blocking: z.array(z.string()),
  /** Why the gate is inconclusive. */
  reasons: z.array(z.string()).optional(),
  /** What to do about each reason, in the same order. */
  nextSteps: z.array(z.string()).optional(),
});
export type Gate = z.infer<typeof gateSchema>;
export type FailOn = Gate['failOn'];
