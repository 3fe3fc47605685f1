import { BUILTIN_AGENTS } from '../../domain/agents.ts';
import type { Config, LocalProvider } from '../../domain/config/config.ts';
import { badArgs } from '../../domain/errors.ts';
import { ownEntry } from '../../domain/json.ts';
import {
  HOSTED,
  HOSTED_KEY_NAMES,
  isHosted,
  isHttpUrl,
  trimBaseURL,
  withApiPath,
} from '../../domain/models/providers.ts';
import {
  type AgentCommand,
  type Credentials,
  HOSTED_PROVIDERS,
  type HostedProvider,
  type Route,
} from '../../domain/route.ts';
import { loadConfig } from './config.ts';
import { findVariable, readEnvFile, type Variable } from './env-file.ts';

export function hostedKey(provider: HostedProvider): Variable | undefined {
  return findVariable(HOSTED[provider].keyNames);
}

export function keyedProviders(): HostedProvider[] {
  return HOSTED_PROVIDERS.filter(hostedKey);
}

export function localKey({ apiKeyEnv }: LocalProvider): Variable | undefined {
  return apiKeyEnv ? findVariable([apiKeyEnv]) : undefined;
}

export function hostedBaseURL(provider: HostedProvider): string {
  const override = findVariable([`${provider.toUpperCase()}_BASE_URL`]);
  if (!override) return HOSTED[provider].baseURL;
  if (!isHttpUrl(override.value)) {
    throw badArgs(
      `${override.name} is not an http or https URL.`,
      `Mend it, or unset it for ${HOSTED[provider].baseURL}.`,
    );
  }
  return provider === 'anthropic' ? withApiPath(override.value) : trimBaseURL(override.value);
}

export function knownAgents(config: Config): Record<string, AgentCommand> {
  return { ...BUILTIN_AGENTS, ...config.agents };
}

/**
 * A route may come from a run's files, which anyone could have written: a key is given only for the address that
 * its provider has now.
 */
export function credentialsFor({ gateway, provider, baseURL }: Route): Credentials {
  if (gateway === 'agent') return { agent: ownEntry(knownAgents(loadConfig()), provider) };
  if (isHosted(provider)) return hostedBaseURL(provider) === baseURL ? { apiKey: hostedKey(provider)?.value } : {};
  const local = ownEntry(loadConfig().providers, provider);
  return local && trimBaseURL(local.baseURL) === baseURL ? { apiKey: localKey(local)?.value } : {};
}

/** The variables that may hold a provider's key, and that a child process must not get. */
export function secretEnvNames(): string[] {
  const bearerNames = Object.values(loadConfig().providers ?? {}).flatMap(({ apiKeyEnv }) => apiKeyEnv || []);
  return [...new Set([...HOSTED_KEY_NAMES, ...bearerNames])];
}

/** Every key that amicus can see, also one in .env that the environment overrides. */
export function knownSecrets(): string[] {
  const saved = readEnvFile();
  const values = secretEnvNames().flatMap((name) => [process.env[name]?.trim() || [], saved.get(name) || []].flat());
  return [...new Set(values)];
}
