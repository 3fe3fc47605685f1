import * as z from 'zod';
import { usageSchema } from '../spend/usage.ts';

export const sessionStatusSchema = z.enum([
  'running',
  'complete',
  'error',
  'aborted',
  'crashed',
  'idle-timeout',
  'timeout',
]);
export type SessionStatus = z.infer<typeof sessionStatusSchema>;

export const packRecordSchema = z.object({
  name: z.string(),
  version: z.string(),
  hash: z.string(),
  source: z.enum(['dir', 'path']),
});
export type PackRecord = z.infer<typeof packRecordSchema>;

export const attemptSchema = z.object({
  model: z.string(),
  status: sessionStatusSchema,
  usage: usageSchema,
  startedAt: z.string(),
  completedAt: z.string(),
  reason: z.string().nullable(),
});
export type Attempt = z.infer<typeof attemptSchema>;

/** What a finished leg adds to both its metadata and its run document. */
export const legExtrasSchema = z.object({
  attempts: z.array(attemptSchema).optional(),
  fallback: z.object({ from: z.string(), reason: z.string(), attempts: z.number() }).optional(),
  truncated: z.boolean().optional(),
  remedy: z.string().optional(),
  /** The ceiling left its model too few output tokens. This one would let it answer. */
  ceilingNeededUsd: z.number().optional(),
  notices: z.array(z.string()).optional(),
  retryOf: z.string().optional(),
  pack: packRecordSchema.optional(),
  tag: z.string().optional(),
});

export const runDocumentSchema = z
  .object({
    schemaVersion: z.literal(2),
    type: z.literal('run'),
    taskId: z.string(),
    waveId: z.string().nullable(),
    model: z.string().nullable(),
    modelInput: z.string().nullable(),
    agent: z.string().nullable(),
    status: sessionStatusSchema,
    summary: z.string().nullable(),
    error: z.string().nullable(),
    createdAt: z.string().nullable(),
    completedAt: z.string().nullable(),
    durationMs: z.number().nullable(),
    sessionDir: z.string().nullable(),
    usage: usageSchema.nullable(),
    ...legExtrasSchema.shape,
  })
  .meta({ title: 'run' });
export type RunDocument = z.infer<typeof runDocumentSchema>;
