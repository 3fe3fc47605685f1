import * as z from 'zod';
import { SPEND_OPS } from '../../spend/names.ts';
import { sessionStatusSchema } from '../runs/run.ts';
import { costSchema, tokensSchema } from './usage.ts';

/** One call to one model. */
export const spendRowSchema = z
  .object({
    schemaVersion: z.literal(1),
    /** Unique to the call, so that a resumed run can tell which rows are already written. */
    id: z.string(),
    ts: z.string(),
    taskId: z.string(),
    waveId: z.string().nullable(),
    model: z.string(),
    mode: z.enum(['headless', 'interactive', 'leg']),
    tokens: tokensSchema.nullable(),
    cost: costSchema,
    op: z.enum(SPEND_OPS),
    status: sessionStatusSchema,
    councilRunId: z.string().nullable(),
    councilName: z.string().nullable(),
    project: z.string(),
    gateway: z.enum(['direct', 'openrouter', 'local', 'agent']),
    tag: z.string().nullable(),
    /** From a leg's second call on. */
    attempt: z.number().optional(),
    substitutedFor: z.string().optional(),
    retryOfWaveId: z.string().optional(),
  })
  .meta({ title: 'spend-row' });
export type SpendRow = z.infer<typeof spendRowSchema>;
