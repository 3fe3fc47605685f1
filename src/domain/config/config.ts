import type { AgentCommand, LocalFlavor } from '../route.ts';

export const PRICE_TIERS = ['economy', 'balanced', 'frontier'] as const;
export type PriceTier = (typeof PRICE_TIERS)[number];

export interface LocalProvider {
  type?: 'openai-compatible';
  baseURL: string;
  flavor?: LocalFlavor;
  name?: string;
  /** The variable, in the environment or .env, that holds the bearer token. */
  apiKeyEnv?: string;
  /** US dollars per token. */
  pricing?: { prompt?: number | string; completion?: number | string };
}

/** config.json. Every launch reads it, so `checkConfig` checks it without loading a schema library. */
export interface Config {
  default?: string;
  chair?: string;
  /** The name of the bench to use when a command names none. */
  council?: string;
  aliases?: Record<string, string>;
  councils?: Record<string, string[]>;
  routing?: { prefer?: 'direct' | 'openrouter'; tier?: PriceTier };
  providers?: Record<string, LocalProvider>;
  fallbacks?: { enabled?: boolean; maxSubstitutions?: number; chains?: Record<string, string[]> };
  maxCostPerMtok?: number;
  maxCost?: number;
  workspace?: { autoOpen?: boolean };
  outputBudget?: number;
  agents?: Record<string, AgentCommand>;
}
