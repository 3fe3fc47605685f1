import * as z from 'zod';

const modelStatsSchema = z.object({
  model: z.string(),
  runs: z.number(),
  /** Under three runs. */
  lowN: z.boolean(),
  avgStreetCredPeersOnly: z.number().nullable(),
  lifetimeConfirmRate: z.number().nullable(),
  lifetimeFactErrorRate: z.number().nullable(),
  /** The issues that no other model of the bench raised. */
  soleIssues: z.number(),
  /** Of the issues that it raised. `accepted` includes those marked modified. */
  accepted: z.number(),
  denied: z.number(),
  /** The cost of all its councils, over the accepted issues, in US dollars. Null without both. */
  costPerAccepted: z.number().nullable(),
  conformance: z.record(z.string(), z.number()),
  /** Newest first. */
  aliases: z.array(z.string()),
  /** The rows name no resolved model, so `model` is an alias. */
  legacy: z.boolean().optional(),
});
export type ModelStats = z.infer<typeof modelStatsSchema>;

export const councilStatsSchema = z
  .object({
    schemaVersion: z.literal(2),
    type: z.literal('council-stats'),
    models: z.array(modelStatsSchema),
    /** Lines of the ledger that could not be read. */
    skippedLines: z.number().optional(),
  })
  .meta({ title: 'council-stats' });
export type CouncilStats = z.infer<typeof councilStatsSchema>;
