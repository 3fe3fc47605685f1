import * as z from 'zod';

const plannedSchema = z.object({
  /** A seat's id, or the chair as it was named. */
  id: z.string(),
  role: z.string(),
  model: z.string(),
  gateway: z.string(),
  fallbacks: z.array(z.string()),
  /** In US dollars; null when the model has no known price. */
  estimate: z.number().nullable(),
});

/** What `--dry-run` prints. */
export const councilEstimateSchema = z
  .object({
    schemaVersion: z.literal(2),
    type: z.literal('council-estimate'),
    seats: z.array(plannedSchema),
    /** Null when the best-ranked seat is to chair; the total then counts the dearest seat as the chair. */
    chair: plannedSchema.nullable(),
    materialChars: z.number(),
    /** Only for a review that is too large for one prompt. The other figures count the parts that are allowed. */
    parts: z
      .array(
        z.object({
          number: z.number(),
          files: z.array(z.string()),
          materialChars: z.number(),
          /** Of its reviews and judgements, in US dollars. */
          estimate: z.number().nullable(),
          /** False for a part past the four that run when there is no ceiling, size cap or answer from the user. */
          allowed: z.boolean(),
        }),
      )
      .optional(),
    /** Without repairs, retries, tool steps or a debate. */
    calls: z.number(),
    /** One round of reviews, and no chair. */
    quick: z.boolean().optional(),
    cost: z.object({
      amount: z.number().nullable(),
      currency: z.literal('USD'),
      source: z.enum(['estimated', 'unknown']),
      /** What prompt caches should save. It is already taken off `amount`. */
      cacheSaved: z.number().optional(),
    }),
    unpriced: z.array(z.string()),
    maxCost: z.number().nullable(),
    notices: z.array(z.string()),
  })
  .meta({ title: 'council-estimate' });
export type CouncilEstimate = z.infer<typeof councilEstimateSchema>;
