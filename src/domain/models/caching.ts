// How each model's prompt cache is reached, and what it charges. docs/caching.md gives the vendors' rules.
import type { Price, Route } from '../route.ts';
import { type CacheMark, descriptorOf } from './descriptors.ts';

/** A write costs this many times the input rate wherever a mark is needed. */
const WRITE_FACTOR = 1.25;
const GPT_WITH_BREAKPOINTS = /\bgpt-(5\.([6-9]|\d\d)|[6-9])/i;
const CLOSED_MODEL = /claude|gemini|grok|\bgpt-[4-9]/i;

/** Undefined for a model that caches any prefix unasked. */
function markNeeded({ provider, wireModel, price }: Route): CacheMark | undefined {
  const isAlibaba = provider === 'openrouter' && wireModel.startsWith('qwen/') && price?.cacheWrite !== undefined;
  if (provider === 'anthropic' || /claude/i.test(wireModel) || isAlibaba) return 'cache_control';
  return GPT_WITH_BREAKPOINTS.test(wireModel) ? 'prompt_cache_breakpoint' : undefined;
}

/** The mark that the model needs, if its endpoint is known to pass it on. */
export function cacheMarkOf(route: Route): CacheMark | undefined {
  const needed = markNeeded(route);
  return needed && descriptorOf(route).cacheMarks?.includes(needed) ? needed : undefined;
}

/** Whether a second prompt with the same prefix should be billed as a cache read. */
export function hasCheaperReads(route: Route): boolean {
  return route.price?.cacheRead !== undefined && markNeeded(route) === cacheMarkOf(route);
}

/**
 * A vendor puts a reply schema ahead of the prompt, so a judge's schema would miss what the review cached. A server
 * that runs an open model only constrains its sampling, and its cache is not affected.
 */
export function schemaBreaksCache(route: Route): boolean {
  return hasCheaperReads(route) || CLOSED_MODEL.test(route.wireModel);
}

function withWriteRate<Rates extends Price>(rates: Rates): Rates {
  return { ...rates, cacheWrite: rates.cacheWrite ?? rates.input * WRITE_FACTOR };
}

/** The route's price, with the rate of a write where the model charges for one and the price list is silent. */
export function billedPrice(route: Route): Price | null {
  const { price } = route;
  if (!price || !markNeeded(route)) return price;
  return { ...withWriteRate(price), longContext: price.longContext && withWriteRate(price.longContext) };
}
