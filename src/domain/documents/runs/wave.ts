import * as z from 'zod';
import { usageSchema, waveUsageSchema } from '../spend/usage.ts';
import { packRecordSchema, runDocumentSchema, sessionStatusSchema } from './run.ts';

export const waveStatusSchema = z.enum(['running', 'complete', 'partial', 'aborted', 'error']);
export type WaveStatus = z.infer<typeof waveStatusSchema>;

export const promptRecordSchema = z.object({ source: z.string(), file: z.string().nullable(), chars: z.number() });
export type PromptRecord = z.infer<typeof promptRecordSchema>;

export const waveDocumentSchema = z
  .object({
    schemaVersion: z.literal(2),
    type: z.literal('wave'),
    waveId: z.string(),
    status: waveStatusSchema,
    error: z.string().nullable(),
    counts: z.object({
      total: z.number(),
      complete: z.number(),
      error: z.number(),
      timeout: z.number(),
      aborted: z.number(),
    }),
    legs: z.array(runDocumentSchema),
    prompt: promptRecordSchema.nullable(),
    createdAt: z.string().nullable(),
    completedAt: z.string().nullable(),
    durationMs: z.number().nullable(),
    usage: waveUsageSchema,
    notices: z.array(z.string()),
    exitCode: z.number().optional(),
    pack: packRecordSchema.optional(),
    tag: z.string().optional(),
    retryOf: z.string().optional(),
    effective: z
      .array(
        z.object({
          origLegId: z.string(),
          model: z.string().nullable(),
          status: sessionStatusSchema,
          usage: usageSchema.nullable(),
        }),
      )
      .optional(),
  })
  .meta({ title: 'wave' });
export type WaveDocument = z.infer<typeof waveDocumentSchema>;
