import * as z from 'zod';
import { DECISIONS } from '../../scoring/scales.ts';
import { tierSchema } from './finding.ts';

export const decisionKindSchema = z.enum(DECISIONS);

export const tierOverrideSchema = z.object({
  from: tierSchema.optional(),
  to: tierSchema,
  reason: z.string().optional(),
});

const decisionSchema = z.object({
  /** Of a finding, or of an issue, which stands for each of its findings. */
  id: z.string(),
  /** Null takes an earlier decision back. */
  decision: decisionKindSchema.nullable().optional(),
  reason: z.string().optional(),
  applied: z.boolean().optional(),
  duplicateOf: z.string().optional(),
  tierOverride: tierOverrideSchema.optional(),
});
export type Decision = z.infer<typeof decisionSchema>;

export const decisionsSchema = z.array(decisionSchema).meta({ title: 'council-decisions' });
