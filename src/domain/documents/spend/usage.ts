import * as z from 'zod';

/** The five counts are disjoint: `input` leaves out cached tokens, and `output` leaves out reasoning. */
export const tokensSchema = z.object({
  input: z.number(),
  output: z.number(),
  reasoning: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
});
export type Tokens = z.infer<typeof tokensSchema>;

export const costSchema = z.object({
  amount: z.number().nullable(),
  currency: z.literal('USD'),
  source: z.enum(['reported', 'estimated', 'unknown', 'mixed']),
  /** What the prompt cache took off the amount, at list prices. Negative where writes cost more than reads saved. */
  cacheSaved: z.number().optional(),
});
export type Cost = z.infer<typeof costSchema>;

export const usageSchema = z.object({ tokens: tokensSchema, cost: costSchema });
export type Usage = z.infer<typeof usageSchema>;

export const waveUsageSchema = z.object({
  tokens: tokensSchema,
  cost: costSchema.extend({ reportedLegs: z.number(), estimatedLegs: z.number(), unpricedLegs: z.number() }),
});
export type WaveUsage = z.infer<typeof waveUsageSchema>;
