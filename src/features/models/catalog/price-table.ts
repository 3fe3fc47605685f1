// The table is large: import this file only when a price is needed from it.
import { calcPrice, findProvider, type ModelPrice } from '@pydantic/genai-prices';
import type { Price } from '../../../domain/route.ts';
import { MINUTE_MS } from '../../../domain/units.ts';

/** A run keeps the price that it starts with, so a peak that begins this soon already counts. */
const PEAK_LOOKAHEAD_MS = 30 * MINUTE_MS;

interface TableEntry {
  price: Price | null;
  contextTokens: number | null;
}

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

function entryAt(tableId: string | undefined, model: string, timeMs: number): TableEntry | undefined {
  const found = calcPrice({}, model, { providerId: tableId, timestamp: new Date(timeMs) });
  if (!found) return undefined;
  const price = ratesAbove(found.model_price, 0);
  const { input_mtok: input } = found.model_price;
  const tiers = typeof input === 'object' ? input.tiers : [];
  // Of several steps, the dearest applies from the first, so that a ceiling errs on the safe side.
  const longRates = ratesAbove(found.model_price, Number.POSITIVE_INFINITY);
  if (price && longRates && tiers[0]) price.longContext = { ...longRates, aboveTokens: tiers[0].start };
  return { price, contextTokens: found.model.context_window ?? null };
}

/** What the maintained table knows of a model at the given time: some prices change by date, or by the hour. */
export function tableEntry(tableId: string | undefined, model: string, nowMs: number): TableEntry | undefined {
  const [now, soon] = [nowMs, nowMs + PEAK_LOOKAHEAD_MS].map((timeMs) => entryAt(tableId, model, timeMs));
  return (soon?.price?.output ?? 0) > (now?.price?.output ?? 0) ? soon : now;
}

/** Every price that the table has for a provider and for the vendors whose models it resells, by the model's name. */
export function tablePrices(tableId: string, nowMs: number): [name: string, price: Price | null][] {
  const sellers = [tableId, ...(findProvider({ providerId: tableId })?.fallback_model_providers ?? [])];
  const models = sellers.flatMap((providerId) => findProvider({ providerId })?.models ?? []);
  return models.map(({ id }) => [id, entryAt(tableId, id, nowMs)?.price ?? null]);
}
