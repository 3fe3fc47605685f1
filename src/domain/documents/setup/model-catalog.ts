import * as z from 'zod';

const dollarsPerToken = z.string();

const ratesSchema = z.object({
  prompt: dollarsPerToken,
  completion: dollarsPerToken,
  cacheRead: dollarsPerToken.optional(),
  cacheWrite: dollarsPerToken.optional(),
  reasoning: dollarsPerToken.optional(),
});
export type CatalogRates = z.infer<typeof ratesSchema>;

const catalogModelSchema = z.object({
  /** `openrouter/vendor/model`, or `vendor/model` for a vendor's own API. */
  id: z.string(),
  name: z.string(),
  contextLength: z.number().nullable(),
  pricing: ratesSchema.extend({ longContext: ratesSchema.extend({ aboveTokens: z.number() }).optional() }).nullable(),
  maxOutputTokens: z.number().optional(),
});
export type CatalogModel = z.infer<typeof catalogModelSchema>;

export const modelCatalogSchema = z
  .object({
    schemaVersion: z.literal(2),
    type: z.literal('model-catalog'),
    /** Milliseconds since 1970, as is `lastRefreshAttempt`. */
    fetchedAt: z.number().nullable(),
    refreshed: z.boolean(),
    search: z.string().nullable(),
    count: z.number().int(),
    models: z.array(catalogModelSchema),
    /** What each alias stands for now. One is not `usable` when its key, or its model, is missing. */
    aliases: z
      .array(z.object({ alias: z.string(), model: z.string(), builtin: z.boolean(), usable: z.boolean() }))
      .optional(),
    lastRefreshAttempt: z.number().nullable(),
    lastRefreshError: z.string().nullable(),
  })
  .meta({ title: 'model-catalog' });
export type ModelCatalog = z.infer<typeof modelCatalogSchema>;
