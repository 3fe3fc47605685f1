import type { Credit } from '../../../domain/documents/spend/credit.ts';

export const CREDIT_HINT = 'Add credit at https://openrouter.ai/settings/credits, or use --council free.';

/** The dollars that a key can still spend, when OpenRouter says. */
export function creditLeft({ limitRemaining, balance }: Credit): number | null {
  const known = [limitRemaining, balance].filter((amount) => amount !== null);
  return known.length > 0 ? Math.min(...known) : null;
}

/** Why a valid key cannot pay for a call. */
export function creditProblem(credit: Credit | null): string | undefined {
  if (!credit) return undefined;
  if (credit.limitRemaining !== null && credit.limitRemaining <= 0) return 'The OpenRouter key has reached its limit.';
  const empty = credit.balance === null ? credit.isFreeTier : credit.balance <= 0;
  return empty ? 'The OpenRouter account has no credit.' : undefined;
}
