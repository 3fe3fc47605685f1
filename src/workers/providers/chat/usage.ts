import type { Tokens } from '../../../domain/documents/spend/usage.ts';
import { amount, disjointTokens } from '../tokens.ts';

export interface ChatUsage {
  prompt_tokens?: unknown;
  completion_tokens?: unknown;
  total_tokens?: unknown;
  prompt_tokens_details?: { cached_tokens?: unknown; cache_write_tokens?: unknown } | null;
  completion_tokens_details?: { reasoning_tokens?: unknown } | null;
  /** DeepSeek. */
  prompt_cache_hit_tokens?: unknown;
  /** LiteLLM, for Claude. */
  cache_creation_input_tokens?: unknown;
  cost?: unknown;
  is_byok?: unknown;
  cost_details?: { upstream_inference_cost?: unknown } | null;
}

export function chatTokens(usage: ChatUsage): Tokens {
  return disjointTokens({
    input: usage.prompt_tokens,
    output: usage.completion_tokens,
    total: usage.total_tokens,
    reasoning: usage.completion_tokens_details?.reasoning_tokens,
    cacheRead: usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens,
    cacheWrite: usage.prompt_tokens_details?.cache_write_tokens ?? usage.cache_creation_input_tokens,
  });
}

/** With the user's own vendor key, OpenRouter's `cost` is only its fee. */
export function chatCost({ cost, is_byok, cost_details }: ChatUsage): number | null {
  if (typeof cost !== 'number' || cost < 0) return null;
  if (!is_byok) return cost;
  const upstream = cost_details?.upstream_inference_cost;
  return typeof upstream === 'number' ? cost + amount(upstream) : null;
}
