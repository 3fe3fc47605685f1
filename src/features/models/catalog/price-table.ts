// The table is large: import this file only when a price is needed from it.
import { calcPrice, type ModelPrice } from '@pydantic/genai-prices';
import type { HostedProvider, Price } from '../../../domain/route.ts';

function ratesAbove(table: ModelPrice, promptTokens: number): Price | null {
  const rate = (key: string): number | undefined => {
    const entry = table[key];
    if (typeof entry !== 'object') return entry === undefined ? undefined : entry / 1e6;
    return (entry.tiers.findLast(({ start }) => start <= promptTokens)?.price ?? entry.base) / 1e6;
  };
  const input = rate('input_mtok');
  const output = rate('output_mtok');
  if (input === undefined || output === undefined) return null;
  const cacheRead = rate('cache_read_mtok');
  const cacheWrite = rate('cache_write_mtok');
  return { input, output, ...(cacheRead && { cacheRead }), ...(cacheWrite && { cacheWrite }) };
}

/** What the maintained table knows of a model at the given time: some prices change by date, or by the hour. */
export function tableEntry(
  provider: HostedProvider,
  wireModel: string,
  nowMs: number,
): { price: Price | null; contextTokens: number | null } | undefined {
  const found = calcPrice({}, wireModel, { providerId: provider, timestamp: new Date(nowMs) });
  if (!found) return undefined;
  const price = ratesAbove(found.model_price, 0);
  const { input_mtok: input } = found.model_price;
  const tiers = typeof input === 'object' ? input.tiers : [];
  // Of several steps, the dearest applies from the first, so that a ceiling errs on the safe side.
  const longRates = ratesAbove(found.model_price, Number.POSITIVE_INFINITY);
  if (price && longRates && tiers[0]) price.longContext = { ...longRates, aboveTokens: tiers[0].start };
  return { price, contextTokens: found.model.context_window ?? null };
}
