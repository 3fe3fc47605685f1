import * as z from 'zod';
import { HOST_IDS } from '../../hosts.ts';

const initStepSchema = z.object({
  host: z.enum(HOST_IDS),
  step: z.enum(['server', 'skills']),
  path: z.string(),
  /** In a dry run, what would happen. */
  status: z.enum(['added', 'updated', 'removed', 'unchanged', 'failed']),
  /** The cause of a failure, or something that the user should know. */
  message: z.string().optional(),
  hint: z.string().optional(),
  /** The settings written to the entry. */
  fields: z.record(z.string(), z.unknown()).optional(),
});
export type InitStep = z.infer<typeof initStepSchema>;

export const initSchema = z
  .object({
    schemaVersion: z.literal(2),
    type: z.literal('init'),
    ok: z.boolean(),
    dryRun: z.boolean(),
    steps: z.array(initStepSchema),
  })
  .meta({ title: 'init' });
export type InitResult = z.infer<typeof initSchema>;
