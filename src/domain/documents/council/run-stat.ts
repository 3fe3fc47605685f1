import * as z from 'zod';
import { CONFORMANCES } from '../../scoring/scales.ts';
import { UNKNOWN_COST } from '../../usage.ts';
import { costSchema, tokensSchema } from '../spend/usage.ts';

export const conformanceSchema = z.enum(CONFORMANCES);
export type Conformance = z.infer<typeof conformanceSchema>;

/** Input that was written by hand may give a part of it. */
const legUsageSchema = z.object({
  tokens: tokensSchema.partial().optional(),
  cost: costSchema
    .extend({
      currency: costSchema.shape.currency.default('USD'),
      source: costSchema.shape.source.default('estimated'),
    })
    .default(UNKNOWN_COST),
});

/** One paid leg of a council, or a seat that was lost before it had one. */
export const runStatSchema = z.object({
  /** An alias. */
  model: z.string(),
  role: z.string().toLowerCase().optional(),
  wasChair: z.boolean().default(false),
  conformance: conformanceSchema.default('clean'),
  status: z.string().toLowerCase().default('unknown'),
  durationMs: z.number().nullable().default(null),
  usage: legUsageSchema.nullable().default(null),
  /** The cost leaves out a call whose cost is unknown, such as one that a crash cut off. */
  partlyUnpriced: z.boolean().optional(),
  waveId: z.string().optional(),
  legId: z.string().optional(),
  resolvedModel: z.string().optional(),
  seat: z.string().optional(),
  part: z.number().optional(),
  startedAt: z.string().optional(),
  ttftMs: z.number().optional(),
  findingsUnverified: z.boolean().optional(),
  /** The review, or a part of it, stayed unreadable. */
  findingsUnread: z.boolean().optional(),
  repairRefused: z.object({ code: z.string(), detail: z.string() }).optional(),
});
export type RunStat = z.infer<typeof runStatSchema>;
