import * as z from 'zod';
import { SPEND_GROUPINGS } from '../../spend/names.ts';
import { creditSchema } from './credit.ts';
import { tokensSchema } from './usage.ts';

const bucketSchema = z.object({
  /** The known costs, added. Null when there are rows and none has a known cost. */
  amount: z.number().nullable(),
  /** What prompt caches took off `amount`, less what writing to them added. Absent when that is nothing. */
  cacheSaved: z.number().optional(),
  tokens: tokensSchema,
  /** Rows, each of which is one call to one model. */
  runs: z.number(),
  unpricedRows: z.number(),
  sourceMix: z.object({ reported: z.number(), estimated: z.number(), unknown: z.number() }),
});
export type SpendBucket = z.infer<typeof bucketSchema>;

/** In US dollars, for all projects, whatever the filters. */
const monthlyBudgetSchema = z.object({
  /** As `2026-12`, in UTC. */
  month: z.string(),
  limit: z.number(),
  /** A priced call that reported no usage counts at its worst case. */
  spent: z.number(),
  /** The worst case of the calls in flight, and of those whose process was killed. */
  reserved: z.number(),
  left: z.number(),
});
export type MonthlyBudgetStatus = z.infer<typeof monthlyBudgetSchema>;

export const spendDocumentSchema = z
  .object({
    schemaVersion: z.literal(2),
    type: z.literal('spend'),
    windowDays: z.number().nullable(),
    total: bucketSchema,
    byModel: z.array(bucketSchema.extend({ model: z.string() })),
    credit: creditSchema.nullable(),
    /** Present when config.json sets `monthlyBudget`. */
    monthlyBudget: monthlyBudgetSchema.optional(),
    /** Those that were given. */
    filters: z.object({
      since: z.string().optional(),
      wave: z.string().optional(),
      council: z.string().optional(),
      project: z.string().optional(),
      model: z.string().optional(),
      op: z.string().optional(),
      failed: z.boolean().optional(),
    }),
    groupBy: z.enum(SPEND_GROUPINGS),
    /** Dearest first. `label` is a council's name. */
    groups: z.array(bucketSchema.extend({ key: z.string(), label: z.string().optional() })),
    /** The rows with a recorded status other than `complete`. */
    wasted: bucketSchema.extend({ byStatus: z.record(z.string(), bucketSchema) }),
    /** The newest 1000 at most, oldest first, as the ledger has them: an old row lacks some fields of spend-row. */
    rows: z.array(z.record(z.string(), z.unknown())).optional(),
    rowsTruncated: z.boolean().optional(),
    /** Lines of the ledger that were torn, or are not rows. */
    skippedLines: z.number(),
  })
  .meta({ title: 'spend' });
export type SpendDocument = z.infer<typeof spendDocumentSchema>;
export type SpendFilters = SpendDocument['filters'];
