import * as z from 'zod';

const keyRowSchema = z.object({
  provider: z.string(),
  variable: z.string(),
  /** Null when there is no key. */
  source: z.enum(['environment', '.env']).nullable(),
  masked: z.string().nullable(),
});
export type KeyRow = z.infer<typeof keyRowSchema>;

export const keyListSchema = z
  .object({ schemaVersion: z.literal(2), type: z.literal('key-list'), path: z.string(), keys: z.array(keyRowSchema) })
  .meta({ title: 'key-list' });
export type KeyList = z.infer<typeof keyListSchema>;

export const keyChangeSchema = z
  .object({
    schemaVersion: z.literal(2),
    type: z.literal('key-change'),
    provider: z.string(),
    variable: z.string(),
    path: z.string(),
    /** `absent`: there was none to remove. */
    change: z.enum(['saved', 'removed', 'absent']),
    /** The provider accepted the key. */
    verified: z.boolean(),
    notices: z.array(z.string()),
  })
  .meta({ title: 'key-change' });
export type KeyChange = z.infer<typeof keyChangeSchema>;
