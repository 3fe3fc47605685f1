import { BUILTIN_AGENTS } from '../../domain/agents.ts';
import {
  type Config,
  type LocalProvider,
  localProvider,
  localProviders,
  type ProviderSettings,
} from '../../domain/config/config.ts';
import { fillVariables, literalSecretsIn, variablesIn } from '../../domain/config/variables.ts';
import { AmicusError, badArgs } from '../../domain/errors.ts';
import { ownEntry } from '../../domain/json.ts';
import { bearer, HOSTED, HOSTED_PROVIDERS, type HostedProvider, isHosted } from '../../domain/models/descriptors.ts';
import { HOSTED_KEY_NAMES, isHttpUrl, trimBaseURL, withApiPath } from '../../domain/models/providers.ts';
import type { AgentCommand, Credentials, Route } from '../../domain/route.ts';
import { loadConfig } from './config.ts';
import { envPath, findVariable, readEnvFile, type Variable } from './env-file.ts';
import { commandToken, issuedTokens } from './token-command.ts';

export function hostedKey(provider: HostedProvider): Variable | undefined {
  return findVariable(HOSTED[provider].keyNames);
}

export function keyedProviders(): HostedProvider[] {
  return HOSTED_PROVIDERS.filter(hostedKey);
}

export function localKey({ apiKeyEnv }: LocalProvider): Variable | undefined {
  return apiKeyEnv ? findVariable([apiKeyEnv]) : undefined;
}

/** The address that the vendor's own tools use with the key in hand. Without it, a gateway's key would go to the vendor. */
function sharedKeyAddress(provider: HostedProvider): Variable | undefined {
  const { sharedKey } = HOSTED[provider];
  const address = sharedKey && findVariable([sharedKey.addressName]);
  if (!address) return undefined;
  const key = hostedKey(provider);
  // A key that was saved for amicus is not meant for an address that the shell happens to hold.
  if (key?.name !== sharedKey.keyName || (key.source === '.env' && address.source !== '.env')) return undefined;
  const baseURL = trimBaseURL(address.value);
  return { ...address, value: baseURL.endsWith(sharedKey.apiPath) ? baseURL : baseURL + sharedKey.apiPath };
}

export function hostedBaseURL(provider: HostedProvider): string {
  const override = findVariable([`${provider.toUpperCase()}_BASE_URL`]) ?? sharedKeyAddress(provider);
  if (!override) return HOSTED[provider].baseURL;
  if (!isHttpUrl(override.value)) {
    throw badArgs(
      `${override.name} is not an http or https URL.`,
      `Correct it, or unset it for ${HOSTED[provider].baseURL}.`,
    );
  }
  const { apiPath } = HOSTED[provider];
  return apiPath ? withApiPath(override.value, apiPath) : trimBaseURL(override.value);
}

export function knownAgents(config: Config): Record<string, AgentCommand> {
  return { ...BUILTIN_AGENTS, ...config.agents };
}

/** A provider's headers and query with their variables filled in. It throws if one of those is not set. */
export function requestSettings(id: string, settings: ProviderSettings = {}): Credentials {
  const variable = (name: string): string => {
    const found = findVariable([name]);
    if (found) return found.value;
    const cause = `The provider ${id} needs the variable ${name}, which is not set.`;
    throw new AmicusError('MISSING_KEY', cause, `Set ${name} in the environment, or in ${envPath()}.`);
  };
  const headers = Object.entries(fillVariables(settings.headers, variable));
  return {
    headers: Object.fromEntries(headers.map(([name, value]) => [name.toLowerCase(), value])),
    query: fillVariables(settings.query, variable),
    secrets: [...literalSecretsIn(settings), ...variablesIn(settings).map(variable)],
  };
}

export function hostedCredentials(provider: HostedProvider, config: Config): Credentials {
  return { ...requestSettings(provider, config.providers?.[provider]), apiKey: hostedKey(provider)?.value };
}

export function localCredentials(id: string, provider: LocalProvider): Credentials {
  const { tokenCommand } = provider;
  return {
    ...requestSettings(id, provider),
    ...(tokenCommand ? { tokenCommand } : { apiKey: localKey(provider)?.value }),
  };
}

/** Runs the token command, if there is one. With `rejected`, the token that those credentials hold is not used again. */
export async function withToken(id: string, credentials: Credentials, rejected?: Credentials): Promise<Credentials> {
  const { tokenCommand, ...rest } = credentials;
  if (!tokenCommand) return credentials;
  const token = await commandToken(id, tokenCommand, rejected?.secrets?.at(-1));
  return { ...rest, headers: { ...rest.headers, ...bearer(token) }, secrets: [...(rest.secrets ?? []), token] };
}

/**
 * A route may come from a run's files, which anyone could have written: a key is given only for the address that
 * its provider has now.
 */
export function credentialsFor({ gateway, provider, baseURL }: Route): Credentials {
  const config = loadConfig();
  if (gateway === 'agent') return { agent: ownEntry(knownAgents(config), provider) };
  if (isHosted(provider)) return hostedBaseURL(provider) === baseURL ? hostedCredentials(provider, config) : {};
  const local = localProvider(config, provider);
  return local && trimBaseURL(local.baseURL) === baseURL ? localCredentials(provider, local) : {};
}

/** The variables that may hold a provider's key or a header's value, and that a child process must not get. */
export function secretEnvNames(config = loadConfig()): string[] {
  const bearerNames = Object.values(localProviders(config)).flatMap(({ apiKeyEnv }) => apiKeyEnv || []);
  const inSettings = Object.values(config.providers ?? {}).flatMap(variablesIn);
  return [...new Set([...HOSTED_KEY_NAMES, ...bearerNames, ...inSettings])];
}

/** Every key, header value and token that amicus can see, also one in .env that the environment overrides. */
export function knownSecrets(): string[] {
  const config = loadConfig();
  const saved = readEnvFile();
  const values = secretEnvNames(config).flatMap((name) =>
    [process.env[name]?.trim() || [], saved.get(name) || []].flat(),
  );
  const literals = Object.values(config.providers ?? {}).flatMap(literalSecretsIn);
  return [...new Set([...values, ...literals, ...issuedTokens()])];
}
