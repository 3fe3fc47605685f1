import type { Cost, Tokens, Usage } from './documents/spend/usage.ts';
import type { Price } from './route.ts';

/** For estimates. A reservation assumes denser text. */
export const CHARS_PER_TOKEN = 4;

export const NO_TOKENS: Tokens = { input: 0, output: 0, reasoning: 0, cacheRead: 0, cacheWrite: 0 };
export const UNKNOWN_COST: Cost = { amount: null, currency: 'USD', source: 'unknown' };
export const ZERO_COST: Cost = { amount: 0, currency: 'USD', source: 'reported' };

export function sumTokens(all: Iterable<Partial<Tokens> | null | undefined>): Tokens {
  const total = { ...NO_TOKENS };
  for (const tokens of all) {
    total.input += tokens?.input ?? 0;
    total.output += tokens?.output ?? 0;
    total.reasoning += tokens?.reasoning ?? 0;
    total.cacheRead += tokens?.cacheRead ?? 0;
    total.cacheWrite += tokens?.cacheWrite ?? 0;
  }
  return total;
}

export function totalTokens(tokens: Tokens): number {
  return tokens.input + tokens.output + tokens.reasoning + tokens.cacheRead + tokens.cacheWrite;
}

/** The known amounts, added. With an unknown cost among them the sum is a lower bound, and its source is `mixed`. */
export function sumCosts(costs: readonly Omit<Cost, 'currency'>[]): Cost {
  const known = costs.filter((cost) => cost.amount !== null);
  if (known.length === 0) return costs.length === 0 ? ZERO_COST : UNKNOWN_COST;
  const amount = known.reduce((sum, cost) => sum + (cost.amount ?? 0), 0);
  // An exact zero, such as a rejected request, says nothing about how the rest was measured.
  const sources = new Set(costs.filter((cost) => cost.amount !== 0).map((cost) => cost.source));
  if (amount === 0 && sources.has('unknown')) return UNKNOWN_COST;
  const [only = 'reported'] = sources;
  const cacheSaved = known.reduce((sum, cost) => sum + (cost.cacheSaved ?? 0), 0);
  return { amount, currency: 'USD', source: sources.size > 1 ? 'mixed' : only, ...(cacheSaved && { cacheSaved }) };
}

export function sumUsage(all: readonly Usage[]): Usage {
  return { tokens: sumTokens(all.map((usage) => usage.tokens)), cost: sumCosts(all.map((usage) => usage.cost)) };
}

export function ratesFor(price: Price, promptTokens: number): Price {
  return price.longContext && promptTokens > price.longContext.aboveTokens ? price.longContext : price;
}

export function priceTokens(tokens: Tokens, price: Price): number {
  const rates = ratesFor(price, tokens.input + tokens.cacheRead + tokens.cacheWrite);
  return (
    tokens.input * rates.input +
    tokens.output * rates.output +
    tokens.reasoning * (rates.reasoning ?? rates.output) +
    tokens.cacheRead * (rates.cacheRead ?? rates.input) +
    tokens.cacheWrite * (rates.cacheWrite ?? rates.input)
  );
}

/** How much less these tokens cost than they would have with no cache. */
export function cacheSaving({ input, cacheRead, cacheWrite }: Tokens, price: Price): number {
  const rates = ratesFor(price, input + cacheRead + cacheWrite);
  const savedAt = (rate = rates.input): number => rates.input - rate;
  return cacheRead * savedAt(rates.cacheRead) + cacheWrite * savedAt(rates.cacheWrite);
}

export function isFree(price: Price | null): boolean {
  return price !== null && price.input === 0 && price.output === 0;
}
