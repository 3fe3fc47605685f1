import type { Tokens } from '../../domain/documents/spend/usage.ts';

/** Anything but a positive number counts as nothing. */
export function amount(value: unknown): number {
  return typeof value === 'number' && Number.isFinite(value) && value > 0 ? value : 0;
}

/**
 * From a provider's counts, whose `input` usually includes the cached tokens and whose `output` the reasoning.
 * Some leave one of those out, and it then shows only in `total`.
 */
export function disjointTokens(counts: Record<keyof Tokens | 'total', unknown>): Tokens {
  const [input, output, reasoning] = [amount(counts.input), amount(counts.output), amount(counts.reasoning)];
  const cacheRead = amount(counts.cacheRead);
  const cacheWrite = amount(counts.cacheWrite);
  // With a count missing, the rest of the total is not known to be reasoning.
  const uncounted = input > 0 && typeof counts.output === 'number' ? amount(amount(counts.total) - input - output) : 0;
  const cacheApart = uncounted === cacheRead + cacheWrite && uncounted !== reasoning ? uncounted : 0;
  const reasoningApart = uncounted - cacheApart;
  const allReasoning = Math.max(reasoning, reasoningApart);
  return {
    input: amount(input + cacheApart - cacheRead - cacheWrite),
    output: amount(output + reasoningApart - allReasoning),
    reasoning: allReasoning,
    cacheRead,
    cacheWrite,
  };
}
