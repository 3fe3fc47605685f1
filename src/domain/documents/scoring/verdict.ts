import * as z from 'zod';
import { debateSummarySchema } from '../council/council-run.ts';
import { partRecordSchema } from '../council/part.ts';
import { runStatSchema } from '../council/run-stat.ts';
import { seatSchema } from '../council/seat.ts';
import { noteSchema } from '../note.ts';
import { coverageSchema } from './coverage.ts';
import { decisionKindSchema, tierOverrideSchema } from './decisions.ts';
import { overallVerdictSchema } from './finding.ts';
import { gateSchema } from './gate.ts';
import { fixedIssueSchema, memoryUseSchema } from './issue-history.ts';
import { issueSchema, streetCredSchema, talliedFindingSchema, tierCountsSchema } from './tally.ts';

const verdictFindingSchema = talliedFindingSchema.extend({
  tierOverride: tierOverrideSchema.nullable(),
  duplicateOf: z.string().nullable(),
  decision: decisionKindSchema.nullable(),
  /** Why it was so decided. */
  reason: z.string().optional(),
  applied: z.boolean(),
});
export type VerdictFinding = z.infer<typeof verdictFindingSchema>;

const seatLossSchema = z.object({
  criticRequested: z.string().nullable(),
  criticSeated: z.boolean(),
  reason: z.string().nullable(),
  deadBenchSeats: z.array(z.string()),
});
export type SeatLoss = z.infer<typeof seatLossSchema>;

export const verdictSchema = z
  .object({
    schemaVersion: z.literal(2),
    type: z.literal('council-verdict'),
    runId: z.string(),
    title: z.string().optional(),
    runType: z.string().nullable(),
    date: z.string().nullable(),
    chair: z.string().nullable(),
    /** One alias for each seat. */
    council: z.array(z.string()),
    seats: z.array(seatSchema).optional(),
    claudeInCouncil: z.boolean(),
    overallVerdict: overallVerdictSchema.nullable(),
    /** For a task, the answer. */
    synthesis: z.string().optional(),
    /** Absent for a review. The findings of a task are the claims that its answers rest on, and its gate never passes. */
    intent: z.literal('task').optional(),
    /** Each seat's own answer to a task, in brief. `label` is what the judges and the chair knew it as. */
    positions: z.array(z.object({ seat: z.string(), label: z.string(), answer: z.string() })).optional(),
    issues: z.array(issueSchema),
    /** In a review, the issues of the branch's last review that are gone. */
    fixed: z.array(fixedIssueSchema).optional(),
    memory: memoryUseSchema.optional(),
    gate: gateSchema,
    findings: z.array(verdictFindingSchema),
    streetCred: z.array(streetCredSchema),
    /** False when no judge had two reviews to compare, so that `streetCred` says nothing. */
    ranked: z.boolean().optional(),
    runStats: z.array(runStatSchema),
    tierCounts: tierCountsSchema,
    seatLoss: seatLossSchema.optional(),
    seatsReviewed: z
      .object({ reviewed: z.number(), unverified: z.number(), refused: z.number(), of: z.number() })
      .optional(),
    degrades: z.array(noteSchema).optional(),
    durationMs: z.number().optional(),
    /** The replies came from a script, as in `amicus demo`. */
    scripted: z.boolean().optional(),
    debate: debateSummarySchema.optional(),
    /** The run had one round of reviews, no rankings and no chair. */
    quick: z.boolean().optional(),
    materialTruncated: z.boolean().optional(),
    /** In a review, what became of each changed or named file. */
    coverage: coverageSchema.optional(),
    /** Only in a review that was too large for one prompt. */
    parts: z.array(partRecordSchema).optional(),
  })
  .meta({ title: 'council-verdict' });
export type Verdict = z.infer<typeof verdictSchema>;
