import * as z from 'zod';
import { runStatSchema } from '../council/run-stat.ts';
import { basisSchema, evidenceSchema, raisedFindingSchema, severitySchema, tierSchema, voteSchema } from './finding.ts';
import { gateSchema } from './gate.ts';
import { fixedIssueSchema, issueHistorySchema, memoryUseSchema } from './issue-history.ts';
import { proofSchema } from './proof.ts';
import { tallyMetaSchema } from './tally-input.ts';

export const talliedFindingSchema = raisedFindingSchema.extend({
  tier: tierSchema,
  basis: basisSchema,
  confidence: z.enum(['thin', 'solid']),
  tierOverride: z.null(),
  /** The raiser's own vote is among them, but not in `basis`. */
  adjudications: z.array(voteSchema),
  /** The raiser's twin agreed. */
  sameModelCorroboration: z.boolean().optional(),
  /** Votes left out of `basis` because they could not be told from the raiser's own. */
  unattributedPeerDrops: z.number().optional(),
  /** It comes from an earlier review, and no seat raised it or voted on it in this run. */
  earlier: z.boolean().optional(),
});
export type TalliedFinding = z.infer<typeof talliedFindingSchema>;

/** The findings that are about one defect. */
export const issueSchema = z.object({
  /** `issue-1`, `issue-2`…: recommended issues first, then by tier, and worst first within each. */
  id: z.string(),
  findingIds: z.array(z.string()),
  /** The id of the finding that says it best. */
  representative: z.string(),
  /** Seat ids. */
  raisedBy: z.array(z.string()),
  severity: severitySchema,
  tier: tierSchema,
  basis: basisSchema,
  evidence: evidenceSchema,
  recommended: z.boolean(),
  /** Present when a prover was asked to reproduce the issue. */
  proof: proofSchema.optional(),
  ...issueHistorySchema.shape,
});
export type Issue = z.infer<typeof issueSchema>;

/** A seat's mean position in the judges' rankings; lower is better. */
export const streetCredSchema = z.object({
  model: z.string(),
  seat: z.string().optional(),
  withSelf: z.number().nullable(),
  peersOnly: z.number().nullable(),
});

const talliedStreetCredSchema = streetCredSchema.extend({ perJudgeRank: z.record(z.string(), z.number()) });
export type StreetCred = z.infer<typeof talliedStreetCredSchema>;

export const tierCountsSchema = z.record(tierSchema, z.number());
export type TierCounts = z.infer<typeof tierCountsSchema>;

export const tallySchema = z
  .object({
    schemaVersion: z.literal(2),
    type: z.literal('council-tally'),
    meta: tallyMetaSchema,
    /** At least two judges ranked the reviews. */
    judged: z.boolean(),
    streetCred: z.array(talliedStreetCredSchema),
    findings: z.array(talliedFindingSchema),
    runStats: z.array(runStatSchema),
    tierCounts: tierCountsSchema,
    issues: z.array(issueSchema),
    gate: gateSchema,
    fixed: z.array(fixedIssueSchema).optional(),
    memory: memoryUseSchema.optional(),
  })
  .meta({ title: 'council-tally' });
export type Tally = z.infer<typeof tallySchema>;
