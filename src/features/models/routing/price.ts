// The price at which a route is reserved and counted.
import type { LocalProvider, ProviderSettings } from '../../../domain/config/config.ts';
import { ownEntry } from '../../../domain/json.ts';
import { descriptorOf } from '../../../domain/models/descriptors.ts';
import type { Price, Route } from '../../../domain/route.ts';
import { isFree } from '../../../domain/usage.ts';
import { configuredPrice, describePrice, priceSource } from '../prices.ts';

type Priced = [name: string, price: Price | null];

const NOT_TEXT = /image|audio|realtime|voice|live|tts|transcribe|embed|video|whisper/;

/** `claude-3-opus-latest` and `claude-opus-5-6` are of one line: what is left of a name without its version. */
function lineOf(name: string): string {
  const words = name.toLowerCase().split(/[^a-z]+/);
  return words
    .filter((word) => word.length > 1 && !/^(?:latest|preview|exp|global|regional|us|eu|apac)$/.test(word))
    .sort()
    .join();
}

function vendorOf(name: string): string {
  // Google's table has bare names, and among them the other vendors' models that it hosts.
  if (name.startsWith('gemini')) return 'google/';
  return name.slice(0, name.indexOf('/') + 1);
}

/** The dearest of the `known` prices in a model's family, else at its vendor, else at the provider. */
export function borrowedPrice(name: string, known: readonly Priced[]): Price | null {
  const paid = known
    .flatMap(([other, price]) =>
      price && !isFree(price) && !NOT_TEXT.test(other) ? { ...price, borrowedFrom: other } : [],
    )
    .sort((a, b) => b.input + b.output - a.input - a.output);
  return (
    paid.find(({ borrowedFrom }) => lineOf(borrowedFrom) === lineOf(name)) ??
    paid.find(({ borrowedFrom }) => vendorOf(borrowedFrom) === vendorOf(name)) ??
    paid[0] ??
    null
  );
}

export function ownPrice(settings: ProviderSettings | undefined, wireModel: string): Price | undefined {
  const rates = ownEntry(settings?.prices, wireModel);
  return rates && configuredPrice(rates);
}

/** The price of a model at a provider that the user added. Null when it is not known. */
export async function localPrice(provider: LocalProvider, wireModel: string): Promise<Price | null> {
  const own = ownPrice(provider, wireModel);
  const source = priceSource(provider);
  if (own || source === 'unknown') return own ?? null;
  if (source !== 'table') return configuredPrice(provider.pricing ?? {});
  const { tableEntry, tablePrices } = await import('../catalog/price-table.ts');
  const { tableId } = descriptorOf(provider);
  // Vertex and LiteLLM put the vendor before a model's name.
  const bareName = wireModel.slice(wireModel.lastIndexOf('/') + 1);
  const listed = [wireModel, bareName].map((name) => tableEntry(tableId, name, Date.now())?.price).find(Boolean);
  if (listed || !tableId) return listed ?? null;
  return borrowedPrice(bareName, tablePrices(tableId, Date.now()));
}

export function borrowedPriceNotice({ model, provider, wireModel, price }: Route): string {
  return `${model} has no listed price, so it is reserved and counted at the dearest that may apply, ${price?.borrowedFrom}'s ${describePrice(price)} per million tokens. To correct that, add "${wireModel}" to providers.${provider}.prices in config.json.`;
}
