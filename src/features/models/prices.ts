import type { Config, ConfiguredRates, LocalProvider } from '../../domain/config/config.ts';
import type { CatalogModel, CatalogRates } from '../../domain/documents/setup/model-catalog.ts';
import { descriptorOf } from '../../domain/models/descriptors.ts';
import { isLoopback } from '../../domain/models/providers.ts';
import type { Price } from '../../domain/route.ts';
import { isFree } from '../../domain/usage.ts';

const DEFAULT_CAP_PER_MTOK = 60;

export function priceCapPerMtok({ maxCostPerMtok = 0 }: Config): number {
  return maxCostPerMtok > 0 ? maxCostPerMtok : DEFAULT_CAP_PER_MTOK;
}

/** Rounded, so that a price of exactly the cap is not over it by a floating-point error. */
export function perMtok(dollarsPerToken: number): number {
  return Number((dollarsPerToken * 1e6).toFixed(6));
}

/** A borrowed price is an upper bound, which says nothing of what the model really costs. */
export function isOverCap(price: Price | null, config: Config): boolean {
  return (
    price !== null && !price.borrowedFrom && perMtok(Math.max(price.input, price.output)) > priceCapPerMtok(config)
  );
}

function catalogRates({ prompt, completion, cacheRead, cacheWrite, reasoning }: CatalogRates): Price | null {
  const price: Price = { input: Number.parseFloat(prompt), output: Number.parseFloat(completion) };
  // OpenRouter gives -1 for a model whose price depends on where the call is sent.
  if (!(price.input >= 0 && price.output >= 0)) return null;
  // It also gives 0 for a rate that it does not set apart, and those tokens are billed at the plain rate.
  if (Number(cacheRead) > 0) price.cacheRead = Number(cacheRead);
  if (Number(cacheWrite) > 0) price.cacheWrite = Number(cacheWrite);
  if (Number(reasoning) > 0) price.reasoning = Number(reasoning);
  return price;
}

export function catalogPrice(model: CatalogModel | undefined): Price | null {
  const price = model?.pricing ? catalogRates(model.pricing) : null;
  const long = model?.pricing?.longContext;
  const longRates = long && catalogRates(long);
  return price && longRates ? { ...price, longContext: { ...longRates, aboveTokens: long.aboveTokens } } : price;
}

export function configuredPrice({ prompt = 0, completion = 0, cacheRead, cacheWrite }: ConfiguredRates): Price {
  return {
    input: Number(prompt),
    output: Number(completion),
    ...(cacheRead !== undefined && { cacheRead: Number(cacheRead) }),
    ...(cacheWrite !== undefined && { cacheWrite: Number(cacheWrite) }),
  };
}

/** Where the price of a model that `prices` does not name comes from. */
export function priceSource(provider: LocalProvider): 'config' | 'table' | 'unknown' | 'free' {
  if (provider.pricing) return 'config';
  if (descriptorOf(provider).prices !== 'free') return 'table';
  return (provider.unpriced ?? Boolean(provider.tokenCommand || provider.prices)) ? 'unknown' : 'free';
}

/** Whether it counts as free only because it has no price, though it is elsewhere and wants a key. */
export function isFreeByDefault(provider: LocalProvider): boolean {
  const hasKey = Boolean(provider.apiKeyEnv || provider.headers || provider.query);
  return hasKey && priceSource(provider) === 'free' && !isLoopback(new URL(provider.baseURL));
}

export const PRICE_HEAD = 'in / out per Mtok';

export function describePrice(price: Price | null): string {
  if (!price) return '?';
  return isFree(price) ? 'free' : `$${perMtok(price.input)} / $${perMtok(price.output)}`;
}
