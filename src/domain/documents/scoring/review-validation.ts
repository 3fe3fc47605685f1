import * as z from 'zod';
import { reviewFindingSchema } from './finding.ts';

export const reviewValidationSchema = z
  .object({
    schemaVersion: z.literal(2),
    type: z.literal('council-validate'),
    ok: z.boolean(),
    findings: z.array(reviewFindingSchema),
    errors: z.array(z.object({ code: z.string(), detail: z.string() })),
    /** On an invalid review: a council would correct it by itself, with no call for a repair. */
    mendable: z.boolean().optional(),
  })
  .meta({ title: 'council-validate' });
export type ReviewValidation = z.infer<typeof reviewValidationSchema>;
