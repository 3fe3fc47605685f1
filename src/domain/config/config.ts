import { ownEntry } from '../json.ts';
import type { Preset } from '../models/descriptors.ts';
import type { FieldsOf } from '../options/options.ts';
import type { AgentCommand } from '../route.ts';

export const PRICE_TIERS = ['economy', 'balanced', 'frontier'] as const;
export type PriceTier = (typeof PRICE_TIERS)[number];

/** US dollars per token. */
export type ConfiguredRates = Partial<Record<'prompt' | 'completion' | 'cacheRead' | 'cacheWrite', number | string>>;

/** What any provider takes, a built-in one too. */
export interface ProviderSettings {
  /** The most calls that it is sent at once. */
  concurrency?: number;
  /** In these and in `query`, a value may name variables of the environment or of .env. */
  headers?: Record<string, string>;
  query?: Record<string, string>;
  /** By the model's name in the request. */
  prices?: Record<string, ConfiguredRates>;
}

/** A provider that the user added: a server of their own, a gateway or a cloud's endpoint. */
export interface LocalProvider extends ProviderSettings {
  type?: 'openai-compatible';
  baseURL: string;
  flavor?: Preset | 'generic';
  name?: string;
  /** The variable, in the environment or .env, that holds the bearer token. */
  apiKeyEnv?: string;
  /** A shell command that prints a short-lived bearer token. */
  tokenCommand?: string;
  /** The price of each model that `prices` does not name. */
  pricing?: ConfiguredRates;
  /** A model with no price is of unknown cost, where it would otherwise be free. */
  unpriced?: boolean;
}

export interface SandboxSettings {
  /** A command that starts a container, with the image last, to use in place of this platform's sandbox. */
  container?: string[];
  /** Further toolchains that proofs and agent seats may read. */
  read?: string[];
  /** Further places that agent seats may read and write, such as a sign-in. */
  agentPaths?: string[];
  /** False starts agent seats outside the sandbox. */
  agents?: boolean;
}

/** config.json. Every launch reads it, so `checkConfig` checks it without loading a schema library. */
export interface Config extends FieldsOf<'config'> {
  aliases?: Record<string, string>;
  councils?: Record<string, string[]>;
  routing?: { prefer?: 'direct' | 'openrouter'; tier?: PriceTier };
  providers?: Record<string, LocalProvider | ProviderSettings>;
  fallbacks?: { enabled?: boolean; maxSubstitutions?: number; chains?: Record<string, string[]> };
  maxCostPerMtok?: number;
  /** US dollars for all runs in a calendar month, in UTC. */
  monthlyBudget?: number;
  workspace?: { autoOpen?: boolean };
  outputBudget?: number;
  /** Where councils' directories are made: absolute, from `~`, or from the project. */
  runsDir?: string;
  agents?: Record<string, AgentCommand>;
  sandbox?: SandboxSettings;
}

/** The providers that the user added, without the entries that only tune a built-in one. */
export function localProviders({ providers = {} }: Config): Record<string, LocalProvider> {
  return Object.fromEntries(
    Object.entries(providers).flatMap(([id, provider]) => ('baseURL' in provider ? [[id, provider]] : [])),
  );
}

export function localProvider(config: Config, id: string): LocalProvider | undefined {
  return ownEntry(localProviders(config), id);
}
