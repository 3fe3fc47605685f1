import type { CatalogModel, CatalogRates } from '../../../domain/documents/setup/model-catalog.ts';
import { fieldsOf, type JsonObject } from '../../../domain/json.ts';
import { oneLine } from '../../../domain/text/plain.ts';

function firstCount(...values: unknown[]): number | undefined {
  return values.find((value): value is number => typeof value === 'number' && value > 0);
}

function readRates(pricing: JsonObject): CatalogRates | null {
  const rate = (key: string): string | undefined =>
    Number.parseFloat(String(pricing[key])) >= 0 ? String(pricing[key]) : undefined;
  const prompt = rate('prompt');
  const completion = rate('completion');
  if (prompt === undefined || completion === undefined) return null;
  return {
    prompt,
    completion,
    cacheRead: rate('input_cache_read'),
    cacheWrite: rate('input_cache_write'),
    reasoning: rate('internal_reasoning'),
  };
}

/** Each rate at the highest that any of the price lists gives it. */
function dearestOf(lists: readonly JsonObject[]): JsonObject {
  const rates = lists.flatMap(Object.entries).sort(([, a], [, b]) => (Number(a) || 0) - (Number(b) || 0));
  return Object.fromEntries(rates);
}

/** An override applies above a prompt size, at a time of day, or both. A run can last into any hour, so the dearest counts. */
function readPricing(pricing: JsonObject): CatalogModel['pricing'] {
  const overrides = Array.isArray(pricing.overrides) ? pricing.overrides.map(fieldsOf) : [];
  const steps = overrides.filter((override) => firstCount(override.min_prompt_tokens));
  const rates = readRates(dearestOf([pricing, ...overrides.filter((override) => !steps.includes(override))]));
  const aboveTokens = Math.min(...steps.map((step) => Number(step.min_prompt_tokens)));
  const longRates = steps.length > 0 && readRates(dearestOf([pricing, ...overrides]));
  return rates && longRates ? { ...rates, longContext: { ...longRates, aboveTokens } } : rates;
}

function writesText({ supportedGenerationMethods: methods, architecture }: JsonObject): boolean {
  const outputs = fieldsOf(architecture).output_modalities;
  return (
    !(Array.isArray(methods) && !methods.includes('generateContent')) &&
    !(Array.isArray(outputs) && !outputs.includes('text'))
  );
}

function readModel(provider: string, row: JsonObject): CatalogModel[] {
  // Google has no id, and names a model "models/gemini-…".
  const wireModel =
    typeof row.id === 'string' ? row.id : typeof row.name === 'string' && row.name.replace(/^models\//, '');
  if (!wireModel || !writesText(row)) return [];
  const name = [row.display_name, row.displayName, row.name].find((text) => typeof text === 'string') ?? wireModel;
  const windows = [
    row.context_length,
    row.max_input_tokens,
    row.inputTokenLimit,
    row.max_model_len,
    row.context_window,
    row.max_context_length,
  ];
  return [
    {
      id: `${provider}/${wireModel}`,
      name: oneLine(name),
      contextLength: firstCount(...windows, fieldsOf(row.meta).n_ctx) ?? null,
      pricing: readPricing(fieldsOf(row.pricing)),
      maxOutputTokens: firstCount(
        fieldsOf(row.top_provider).max_completion_tokens,
        row.max_tokens,
        row.max_completion_tokens,
        row.outputTokenLimit,
      ),
    },
  ];
}

/** The models in any provider's answer to GET /models. Undefined when the answer is no such list. */
export function readListing(provider: string, body: unknown): CatalogModel[] | undefined {
  const { data, models, object } = fieldsOf(body);
  // An Ollama with no models answers with null for its list.
  const rows = [data, models, body].find(Array.isArray) ?? (object === 'list' ? [] : undefined);
  return rows?.flatMap((row) => readModel(provider, fieldsOf(row)));
}

/** The query for the next page of Anthropic's or Google's list. */
export function nextPageQuery(body: unknown): string | undefined {
  const { has_more: hasMore, last_id: lastId, nextPageToken } = fieldsOf(body);
  if (hasMore === true && typeof lastId === 'string') return `?limit=1000&after_id=${encodeURIComponent(lastId)}`;
  return typeof nextPageToken === 'string' && nextPageToken
    ? `?pageToken=${encodeURIComponent(nextPageToken)}`
    : undefined;
}
