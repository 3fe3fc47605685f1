// What `status`, `wait` and `watch` say of a run. They are composed from its files at each call, and never stored.
import * as z from 'zod';
import { councilRunSchema, stageRecordSchema } from '../council/council-run.ts';
import { noteSchema } from '../note.ts';
import { gateSchema } from '../scoring/gate.ts';
import { usageSchema, waveUsageSchema } from '../spend/usage.ts';
import { progressSchema } from './metadata.ts';
import { legExtrasSchema, sessionStatusSchema } from './run.ts';
import { waveStatusSchema } from './wave.ts';

const phaseSchema = z.enum(['starting', 'generating', 'folding', 'terminal']);

const common = {
  taskId: z.string(),
  /** Present until the run has ended. */
  view: z.literal('live').optional(),
  /** As in "5m 0s". */
  elapsed: z.string(),
  version: z.string(),
  project: z.string(),
  createdAt: z.string().nullable(),
  completedAt: z.string().nullable(),
  /** Of the calls that have ended. */
  usage: usageSchema.optional(),
  reason: z.string().optional(),
  /** What to do about a run that has stalled, failed, crashed or been cut short. */
  recovery: z.string().optional(),
  tag: z.string().optional(),
};

const stall = { stalled: z.boolean().optional(), stalledForSeconds: z.number().optional() };
const caveats = legExtrasSchema.pick({ truncated: true, fallback: true }).shape;

const liveLegSchema = z.object({
  taskId: z.string(),
  waveId: z.string().nullable(),
  model: z.string(),
  modelInput: z.string().nullable(),
  role: z.string().nullable(),
  seat: z.string().optional(),
  councilStage: stageRecordSchema.shape.name.optional(),
  part: z.number().optional(),
  status: sessionStatusSchema,
  messages: z.number(),
  latestActivity: z.string(),
  stage: progressSchema.shape.stage,
  phase: phaseSchema,
  latestPreview: z.string().nullable(),
  lastActivityAt: z.string().nullable(),
  /** It waits for its turn at the provider, which is no stall. */
  queued: z.boolean().optional(),
  stalled: z.boolean(),
  stalledForSeconds: z.number().optional(),
  /** Calls after the first that a failure caused. */
  retries: z.number(),
  durationMs: z.number().nullable(),
  usage: usageSchema.optional(),
  reason: z.string().optional(),
  /** What to do about its failure. */
  remedy: z.string().optional(),
  ...caveats,
});
export type LiveLeg = z.infer<typeof liveLegSchema>;

export const liveRunSchema = z
  .object({
    schemaVersion: z.literal(2),
    type: z.literal('run'),
    status: sessionStatusSchema,
    ...common,
    model: z.string(),
    mode: z.enum(['headless', 'interactive']),
    phase: phaseSchema,
    messages: z.number().optional(),
    messageCount: z.number().optional(),
    latest: z.string().optional(),
    latestPreview: z.string().nullable().optional(),
    stage: progressSchema.shape.stage.optional(),
    /** As in "0m 12s ago". */
    lastActivity: z.string().optional(),
    lastActivityMs: z.number().optional(),
    lastActivityAt: z.string().nullable().optional(),
    retries: z.number().optional(),
    ...caveats,
    ...stall,
  })
  .meta({ title: 'live-run' });
export type LiveRun = z.infer<typeof liveRunSchema>;

export const liveWaveSchema = z
  .object({
    schemaVersion: z.literal(2),
    type: z.literal('wave'),
    status: z.enum([...waveStatusSchema.options, 'crashed']),
    ...common,
    usage: waveUsageSchema.optional(),
    exitCode: z.number().optional(),
    /** Legs that have ended, however they did. */
    legsComplete: z.number(),
    legsTotal: z.number(),
    legs: z.array(liveLegSchema),
  })
  .meta({ title: 'live-wave' });
export type LiveWave = z.infer<typeof liveWaveSchema>;

export const liveCouncilSchema = z
  .object({
    type: z.literal('council-run'),
    status: councilRunSchema.shape.status,
    ...common,
    runId: z.string(),
    runDir: z.string(),
    currentStage: stageRecordSchema.shape.name.nullable(),
    stages: z.array(stageRecordSchema.pick({ name: true, status: true }).extend({ waveId: z.string().nullable() })),
    parts: councilRunSchema.shape.parts,
    /** These two count the legs of the current stage. */
    legsTotal: z.number().nullable(),
    legsComplete: z.number().nullable(),
    exitCode: z.number().nullable(),
    maxCost: z.number().nullable(),
    intent: councilRunSchema.shape.intent,
    overallVerdict: z.string().nullable().optional(),
    gate: gateSchema.optional(),
    scripted: z.boolean().optional(),
    degrades: z.array(noteSchema),
    legs: z.array(liveLegSchema).optional(),
    ...stall,
  })
  .meta({ title: 'live-council-run' });
export type LiveCouncil = z.infer<typeof liveCouncilSchema>;

export type LiveDocument = LiveRun | LiveWave | LiveCouncil;
