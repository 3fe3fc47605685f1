import * as z from 'zod';
import { gateSchema } from '../scoring/gate.ts';
import { costSchema } from '../spend/usage.ts';

export const listRowSchema = z
  .object({
    id: z.string(),
    /** Null for a wave or a council, which has `models`. */
    model: z.string().nullable(),
    status: z.string(),
    agent: z.string().nullable(),
    briefing: z.string(),
    /** A review's branch, commit, focus and files; otherwise the briefing's first line. */
    title: z.string().optional(),
    createdAt: z.string().nullable(),
    mode: z.enum(['headless', 'interactive']),
    type: z.enum(['run', 'wave', 'council-run']),
    parentWave: z.string().nullable(),
    /** A wave's legs, or a council's seats. */
    legCount: z.number().nullable(),
    tag: z.string().optional(),
    /** When every project is listed. */
    project: z.string().optional(),
    models: z.array(z.string()).optional(),
    /** On the waves and legs of a council. */
    councilRunId: z.string().optional(),
    cost: costSchema.optional(),
    overallVerdict: z.string().nullable().optional(),
    gateStatus: gateSchema.shape.status.optional(),
  })
  .meta({ title: 'list-row' });
export type ListRow = z.infer<typeof listRowSchema>;
