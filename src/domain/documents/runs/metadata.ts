import * as z from 'zod';
import type { ReplyPart } from '../../leg/message.ts';
import { SUMMARY_LENGTHS } from '../../leg/session-choices.ts';
import { tokensSchema, usageSchema } from '../spend/usage.ts';
import { legExtrasSchema, packRecordSchema, sessionStatusSchema } from './run.ts';
import { promptRecordSchema, waveStatusSchema } from './wave.ts';

/** The process that runs something. `pidStart` tells it from a later process that was given the same pid. */
export const ownerSchema = z.object({
  pid: z.number(),
  pidStart: z.string().optional(),
  /** The machine and container in which the pid has its meaning. */
  pidScope: z.string().optional(),
});
export type Owner = z.infer<typeof ownerSchema>;

export const sessionMetadataSchema = z
  .object({
    taskId: z.string(),
    model: z.string(),
    modelInput: z.string().optional(),
    project: z.string(),
    /** Whole for a solo session; a leg keeps the first 200 characters. */
    briefing: z.string(),
    mode: z.enum(['headless', 'interactive']),
    agent: z.string(),
    thinking: z.string().nullable(),
    status: sessionStatusSchema,
    ...ownerSchema.shape,
    createdAt: z.string(),
    completedAt: z.string().optional(),
    abortedAt: z.string().optional(),
    crashedAt: z.string().optional(),
    /** How long a resumed session lay between its rounds. Its time leaves that out. */
    pausedMs: z.number().optional(),
    reason: z.string().optional(),
    usage: usageSchema.optional(),
    parentWave: z.string().optional(),
    role: z.string().optional(),
    seat: z.string().optional(),
    councilRunId: z.string().optional(),
    continuesFrom: z.string().optional(),
    /** A solo session keeps these two for a resume. */
    maxCost: z.number().optional(),
    summaryLength: z.enum(SUMMARY_LENGTHS).optional(),
    ...legExtrasSchema.shape,
  })
  .meta({ title: 'session-metadata' });
export type SessionMetadata = z.infer<typeof sessionMetadataSchema>;

export const waveMetadataSchema = z
  .object({
    taskId: z.string(),
    type: z.literal('wave'),
    project: z.string(),
    /** The first 200 characters; briefing.md has the whole. */
    briefing: z.string(),
    mode: z.literal('headless'),
    agent: z.string(),
    status: waveStatusSchema,
    legs: z.array(z.string()),
    models: z.array(z.string()),
    ...ownerSchema.shape,
    createdAt: z.string(),
    completedAt: z.string().optional(),
    prompt: promptRecordSchema.optional(),
    /** Set on a council's waves, whose events are in the council's directory. */
    councilRunId: z.string().optional(),
    retryOf: z.string().optional(),
    retriedBy: z.array(z.string()).optional(),
    /** A fanout keeps its ceiling for a retry. */
    maxCost: z.number().optional(),
    /** Of all its legs, once it has ended. */
    usage: usageSchema.optional(),
    pack: packRecordSchema.optional(),
    tag: z.string().optional(),
  })
  .meta({ title: 'wave-metadata' });
export type WaveMetadata = z.infer<typeof waveMetadataSchema>;

export const progressSchema = z
  .object({
    schemaVersion: z.literal(1),
    type: z.literal('progress'),
    stage: z.enum(['initializing', 'prompt_sent', 'receiving', 'complete']),
    stageLabel: z.string(),
    updatedAt: z.string(),
    messagesReceived: z.number().optional(),
    latestTool: z.string().optional(),
    /** The end of the text that is arriving, raw. */
    latestText: z.string().optional(),
    /** Calls after the first that a failure caused. */
    retries: z.number().optional(),
    /** Set while an interactive session waits for the user or folds. */
    phase: z.enum(['idle', 'approving', 'folding']).optional(),
    /** Set while the leg waits for its turn at the provider. */
    queued: z.boolean().optional(),
    /** Of the calls that have ended. */
    usage: z
      .object({ tokens: tokensSchema, costReported: z.number().nullable(), cost: usageSchema.shape.cost.optional() })
      .optional(),
  })
  .meta({ title: 'progress' });
export type Progress = z.infer<typeof progressSchema>;

export const conversationLineSchema = z
  .object({
    role: z.enum(['system', 'user', 'assistant', 'tool']),
    content: z.string(),
    timestamp: z.string(),
    type: z.enum(['tool_use', 'tool_result']).optional(),
    toolCall: z.object({ id: z.string(), name: z.string(), input: z.unknown() }).optional(),
    toolUseId: z.string().optional(),
    toolName: z.string().optional(),
    /** An assistant's reply as its provider needs it back, when that is more than text. */
    parts: z.array(z.looseObject({ type: z.string() }) as unknown as z.ZodType<ReplyPart>).optional(),
    isError: z.boolean().optional(),
  })
  .meta({ title: 'conversation-line' });
export type ConversationLine = z.infer<typeof conversationLineSchema>;

export const councilPointerSchema = z
  .object({
    runId: z.string(),
    runDir: z.string(),
    /** For a directory inside the project. It still holds where the project is mounted at another path. */
    pathInProject: z.string().optional(),
  })
  .meta({ title: 'council-pointer' });
export type CouncilPointer = z.infer<typeof councilPointerSchema>;
