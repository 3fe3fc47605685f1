import * as z from 'zod';

const schemaVersion = z.literal(2);

const providerRowSchema = z.object({
  id: z.string(),
  baseURL: z.string(),
  flavor: z.string(),
  apiKeyEnv: z.string().nullable(),
  /** US dollars per token. */
  pricing: z.object({ prompt: z.number(), completion: z.number() }),
  /** Where the price of a model with none of its own comes from. `pricing` applies for `config` and `free` alone. */
  priceSource: z.enum(['config', 'table', 'unknown', 'free']).optional(),
  /** Its settings that amicus does not understand, and other things to know. */
  notices: z.array(z.string()).optional(),
});
export type ProviderRow = z.infer<typeof providerRowSchema>;

const probeSchema = z.object({
  reachable: z.boolean(),
  /** Each as it is typed in --models. */
  models: z.array(z.string()),
  problem: z.string().nullable(),
  hint: z.string().nullable(),
});
export type ProviderProbe = z.infer<typeof probeSchema>;

export const providerListSchema = z
  .object({ schemaVersion, type: z.literal('provider-list'), providers: z.array(providerRowSchema) })
  .meta({ title: 'provider-list' });
export type ProviderList = z.infer<typeof providerListSchema>;

export const providerTestSchema = z
  .object({
    schemaVersion,
    type: z.literal('provider-test'),
    ok: z.boolean(),
    ...providerRowSchema.shape,
    ...probeSchema.shape,
  })
  .meta({ title: 'provider-test' });
export type ProviderTest = z.infer<typeof providerTestSchema>;

export const providerAddedSchema = providerTestSchema
  .extend({
    type: z.literal('provider-add'),
    ok: z.literal(true),
    overwritten: z.boolean(),
    notices: z.array(z.string()),
  })
  .meta({ title: 'provider-add' });
export type ProviderAdded = z.infer<typeof providerAddedSchema>;

export const providerRemovedSchema = z
  .object({
    schemaVersion,
    type: z.literal('provider-remove'),
    ok: z.literal(true),
    id: z.string(),
    /** Names in the config that still point at it. */
    stillUsedBy: z.array(z.string()),
  })
  .meta({ title: 'provider-remove' });
export type ProviderRemoved = z.infer<typeof providerRemovedSchema>;
