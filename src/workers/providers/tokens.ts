import type { Tokens } from '../../domain/documents/spend/usage.ts';

/** Anything but a positive number counts as nothing. */
export function amount(value: unknown): number {
  return typeof value === 'number' && Number.isFinite(value) && value > 0 ? value : 0;
}

/** From a provider's counts, whose `input` includes the cached tokens and whose `output` the reasoning. */
export function disjointTokens(counts: Record<keyof Tokens, unknown>): Tokens {
  const reasoning = amount(counts.reasoning);
  const cacheRead = amount(counts.cacheRead);
  const cacheWrite = amount(counts.cacheWrite);
  const input = amount(amount(counts.input) - cacheRead - cacheWrite);
  return { input, output: amount(amount(counts.output) - reasoning), reasoning, cacheRead, cacheWrite };
}
