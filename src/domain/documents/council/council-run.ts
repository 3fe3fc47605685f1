import * as z from 'zod';
import { STAGE_NAMES } from '../../council/stage-table.ts';
import { ERROR_CODES } from '../../errors.ts';
import { noteSchema } from '../note.ts';
import { ownerSchema } from '../runs/metadata.ts';
import { packRecordSchema } from '../runs/run.ts';
import { gateSchema } from '../scoring/gate.ts';
import { usageSchema } from '../spend/usage.ts';
import { partRecordSchema } from './part.ts';
import { seatSchema } from './seat.ts';

export const stageRecordSchema = z.object({
  name: z.enum(STAGE_NAMES),
  status: z.enum(['running', 'complete', 'partial', 'skipped', 'error']),
  startedAt: z.string().optional(),
  completedAt: z.string().optional(),
  waveId: z.string().optional(),
  waveIds: z.array(z.string()).optional(),
  taskIds: z.array(z.string()).optional(),
});
export type StageRecord = z.infer<typeof stageRecordSchema>;
export type StageName = StageRecord['name'];

export const debateSummarySchema = z.object({
  enabled: z.boolean(),
  outcome: z.enum(['ran', 'nothing-to-debate', 'skipped-cost-ceiling']),
  contested: z.number(),
  disputed: z.number(),
  defended: z.number(),
  amended: z.number(),
  withdrawn: z.number(),
  noResponse: z.number(),
  revoteJudges: z.number(),
  revoteApplied: z.number(),
  verdictChanges: z.number(),
});
export type DebateSummary = z.infer<typeof debateSummarySchema>;

export const councilRunSchema = z
  .object({
    schemaVersion: z.literal(2),
    type: z.literal('council-run'),
    runId: z.string(),
    status: z.enum(['running', 'complete', 'partial', 'error', 'aborted']),
    project: z.string(),
    /** The stages that have begun, in order. */
    stages: z.array(stageRecordSchema),
    /** Only in a review that was too large for one prompt. */
    parts: z.array(partRecordSchema).optional(),
    bench: z.array(z.string()),
    /** Null until the best-ranked seat is known, when no chair was named. */
    chair: z.string().nullable(),
    critic: z.string().nullable(),
    lenses: z.array(z.string()).nullable(),
    seats: z.array(seatSchema),
    criticSeat: z.string().nullable(),
    /** "Review A" to alias; `labelSeats` gives the seat. */
    labelMap: z.record(z.string(), z.string()).nullable(),
    labelSeats: z.record(z.string(), z.string()).optional(),
    options: z.object({
      timeout: z.number(),
      maxCost: z.number().nullable(),
      gateway: z.string(),
      outDir: z.string(),
    }),
    usage: usageSchema.extend({ unknownLegs: z.number(), costExact: z.boolean() }).nullable(),
    ...ownerSchema.shape,
    createdAt: z.string(),
    completedAt: z.string().nullable(),
    /** How long the run waited to be resumed. Its time leaves this out. */
    pausedMs: z.number().optional(),
    exitCode: z.number().nullable(),
    error: z.object({ code: z.enum(ERROR_CODES), message: z.string(), hint: z.string().nullish() }).nullable(),
    overallVerdict: z.string().nullable().optional(),
    gate: gateSchema.optional(),
    /** A review's branch, commit, focus and files; otherwise the briefing's first line. */
    title: z.string().optional(),
    /** Absent for a review. A task has no gate. */
    intent: z.literal('task').optional(),
    councilName: z.string().optional(),
    tag: z.string().optional(),
    template: z.string().optional(),
    pack: packRecordSchema.optional(),
    /** The replies came from a script, as in `amicus demo`. */
    scripted: z.boolean().optional(),
    degrades: z.array(noteSchema).optional(),
    droppedMembers: z.array(z.object({ member: z.string(), reason: z.string() })).optional(),
    budgetRefusals: z
      .array(
        z.object({ waveId: z.string(), models: z.array(z.string()), reason: z.literal('max-cost'), at: z.string() }),
      )
      .optional(),
    chairAttempts: z
      .array(
        z.object({
          waveId: z.string(),
          model: z.string(),
          outcome: z.enum(['completed', 'error', 'timeout', 'no-output']),
          reason: z.string().nullable(),
        }),
      )
      .optional(),
    debate: debateSummarySchema.optional(),
    /** The run had one round of reviews, no rankings and no chair. */
    quick: z.boolean().optional(),
  })
  .meta({ title: 'council-run' });
export type CouncilRun = z.infer<typeof councilRunSchema>;
