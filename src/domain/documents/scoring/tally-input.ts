import * as z from 'zod';
import { partRecordSchema } from '../council/part.ts';
import { runStatSchema } from '../council/run-stat.ts';
import { seatSchema } from '../council/seat.ts';
import { coverageSchema } from './coverage.ts';
import { raisedFindingSchema, voteSchema } from './finding.ts';
import { proofSchema } from './proof.ts';

export const tallyMetaSchema = z.object({
  runId: z.string(),
  /** One alias for each seat, so twins repeat. */
  models: z.array(z.string()),
  chair: z.string().nullable().optional(),
  claudeInCouncil: z.boolean().optional(),
  title: z.string().optional(),
  runType: z.string().optional(),
  date: z.string().optional(),
  seats: z.array(seatSchema).optional(),
  /** The run had one round of reviews, no rankings and no chair. */
  quick: z.boolean().optional(),
  /** Absent for a review. */
  intent: z.literal('task').optional(),
  materialTruncated: z.boolean().optional(),
  coverage: coverageSchema.optional(),
  parts: z.array(partRecordSchema).optional(),
});
export type TallyMeta = z.infer<typeof tallyMetaSchema>;

const adjudicationSchema = voteSchema.extend({ findingId: z.string() });
export type Adjudication = z.infer<typeof adjudicationSchema>;

const seatIdSchema = z.string().nullable();

const rankingSchema = z.object({
  judge: z.string(),
  seat: z.string().optional(),
  /** Aliases, best first; a nested array is a tie. */
  order: z.array(z.union([z.string(), z.array(z.string())])),
  /** Mirrors `order` with seat ids. */
  orderSeats: z.array(z.union([seatIdSchema, z.array(seatIdSchema)])).optional(),
});
export type Ranking = z.infer<typeof rankingSchema>;

export const tallyInputSchema = z
  .object({
    meta: tallyMetaSchema,
    findings: z.array(raisedFindingSchema),
    adjudications: z.array(adjudicationSchema),
    rankings: z.array(rankingSchema),
    runStats: z.array(runStatSchema).optional(),
    /** Each belongs to the issue that has that finding. */
    proofs: z.array(z.object({ findingId: z.string(), proof: proofSchema })).optional(),
  })
  .meta({ title: 'council-tally-input' });
export type TallyInput = z.infer<typeof tallyInputSchema>;
