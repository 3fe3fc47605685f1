import * as z from 'zod';

const dollars = z.number().nullable();

/** What OpenRouter says of a key. */
export const creditSchema = z.object({
  /** The key's own spending limit; null when it has none. */
  limit: dollars,
  limitRemaining: dollars,
  usage: dollars,
  /** The account has never bought credit. */
  isFreeTier: z.boolean(),
  /** The account's balance, which OpenRouter tells only to some keys. */
  balance: dollars,
});
export type Credit = z.infer<typeof creditSchema>;
