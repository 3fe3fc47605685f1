import { type Config, type LocalProvider, localProvider } from '../../../domain/config/config.ts';
import type { ProviderAdded, ProviderRemoved } from '../../../domain/documents/setup/providers.ts';
import { badArgs } from '../../../domain/errors.ts';
import { ownEntry } from '../../../domain/json.ts';
import { descriptorOf, isPreset, type Preset, SERVER_PRESETS } from '../../../domain/models/descriptors.ts';
import {
  isHttpUrl,
  isLocalId,
  isLoopback,
  LOCAL_ID_RULE,
  trimBaseURL,
  withApiPath,
} from '../../../domain/models/providers.ts';
import { loadConfig, updateConfig } from '../../../store/config/config.ts';
import { readEnvFile, updateEnvFile } from '../../../store/config/env-file.ts';
import { namesInUse } from '../audit.ts';
import { listLocal } from '../catalog/sources.ts';
import { bearerVariable, cleanKey } from '../keys/key-text.ts';
import { isFreeByDefault, priceSource } from '../prices.ts';
import { probeProvider, providerRow, requireProvider } from './browse.ts';
import { presetBaseURL } from './presets.ts';

export interface AddProviderOptions {
  preset?: Preset | undefined;
  url?: string | undefined;
  bearer?: string | undefined;
  bearerEnv?: string | undefined;
  tokenCommand?: string | undefined;
  /** US dollars per token. */
  pricingIn?: number | undefined;
  pricingOut?: number | undefined;
}

/** No model costs this much a token: such a figure is a price per million. */
const MAX_DOLLARS_PER_TOKEN = 0.01;

function checkedURL(url: string): string {
  if (!isHttpUrl(url)) throw badArgs('--url is not an http or https URL.', 'Write it as in http://127.0.0.1:8000/v1.');
  const { username, password, search, hash } = new URL(url);
  if (username || password || search || hash) {
    throw badArgs(
      '--url may hold no user, password or query, since it is stored with each run.',
      'Give a token with --bearer, and put parameters under the provider\'s "query" in config.json.',
    );
  }
  return trimBaseURL(url).replace(/\/chat\/completions$/, '');
}

function describedProvider(id: string, options: AddProviderOptions): LocalProvider {
  const { url, bearer, bearerEnv, tokenCommand, pricingIn, pricingOut } = options;
  // A server of one's own may well be called mistral, and must not be sent that vendor's key.
  const isNamedAfterPreset = isPreset(id) && (url === undefined || SERVER_PRESETS.includes(id));
  const preset = options.preset ?? (isNamedAfterPreset ? id : undefined);
  if (!isLocalId(id)) throw badArgs(`"${id}" cannot be a local provider's id.`, `Choose an id of ${LOCAL_ID_RULE}.`);
  if ([bearer, bearerEnv, tokenCommand].filter((given) => given !== undefined).length > 1) {
    throw badArgs('--bearer, --bearer-env and --token-command exclude each other.', 'Give one of them.');
  }
  if (bearerEnv !== undefined && !/^[A-Za-z_]\w*$/.test(bearerEnv)) {
    throw badArgs('--bearer-env takes the name of a variable.', 'Give the token itself with --bearer.');
  }
  if ([pricingIn, pricingOut].some((rate = 0) => rate < 0 || rate > MAX_DOLLARS_PER_TOKEN)) {
    throw badArgs(
      `A price is in dollars for one token, from 0 to ${MAX_DOLLARS_PER_TOKEN}.`,
      'For $2 a million, write 0.000002.',
    );
  }
  const baseURL = url === undefined ? preset && presetBaseURL(preset) : checkedURL(url);
  if (!baseURL) throw badArgs('amicus provider add needs --preset or --url.', 'For example: --preset ollama');
  const priced = pricingIn !== undefined || pricingOut !== undefined;
  const pricing = priced ? { prompt: pricingIn ?? 0, completion: pricingOut ?? 0 } : undefined;
  return {
    type: 'openai-compatible',
    baseURL,
    flavor: preset ?? 'generic',
    apiKeyEnv: bearerEnv,
    tokenCommand,
    pricing,
  };
}

/** People give the address of the server, and most keep their API under /v1. */
async function apiURL(id: string, provider: LocalProvider, key: string | undefined): Promise<string> {
  const baseURL = withApiPath(provider.baseURL, descriptorOf(provider).apiPath);
  if (baseURL === provider.baseURL || provider.flavor !== 'generic') return baseURL;
  return (await listLocal(id, provider, key)).models ? provider.baseURL : baseURL;
}

/** Keeps what an earlier entry had. Its secrets stay only while the address does, and a new way to sign in replaces the old. */
function mergedProvider(described: LocalProvider, earlier: LocalProvider | undefined): LocalProvider {
  const { apiKeyEnv, tokenCommand, headers, query, ...kept } = earlier ?? described;
  const stays = earlier?.baseURL === described.baseURL;
  const provider = {
    ...kept,
    ...(stays && { headers, query }),
    ...described,
    pricing: described.pricing ?? kept.pricing,
  };
  if (provider.apiKeyEnv || provider.tokenCommand) return provider;
  if (stays && (apiKeyEnv || tokenCommand)) return { ...provider, apiKeyEnv, tokenCommand };
  const usual = descriptorOf(provider);
  return { ...provider, apiKeyEnv: usual.keyNames?.[0], tokenCommand: usual.tokenCommand };
}

function addNotices(id: string, provider: LocalProvider): string[] {
  const url = new URL(provider.baseURL);
  const notices = [];
  if (url.protocol === 'http:' && !isLoopback(url)) {
    notices.push(`${url.host} is reached over plain HTTP: others on the network can read what is sent.`);
  }
  if (priceSource(provider) === 'unknown') {
    notices.push(
      `${id} has no price, so its cost is unknown and no ceiling holds it. Add it again with --pricing-in and --pricing-out, which may be 0.`,
    );
  }
  return notices;
}

/** Saves the provider whether or not it answers. */
export async function addProvider(id: string, options: AddProviderOptions): Promise<ProviderAdded> {
  const described = describedProvider(id, options);
  const key = options.bearer === undefined ? undefined : cleanKey(options.bearer);
  described.baseURL = await apiURL(id, described, key);
  const { provider, overwritten } = await updateConfig((config) => {
    const earlier = localProvider(config, id);
    const merged = mergedProvider(key ? { ...described, apiKeyEnv: bearerVariable(id, config) } : described, earlier);
    if (isFreeByDefault(merged)) merged.unpriced = true;
    config.providers = { ...config.providers, [id]: merged };
    return { provider: merged, overwritten: earlier !== undefined };
  });
  if (key && provider.apiKeyEnv) await updateEnvFile({ [provider.apiKeyEnv]: key });
  const row = providerRow(id, provider);
  const probe = await probeProvider(id, provider);
  return {
    schemaVersion: 2,
    type: 'provider-add',
    ok: true,
    ...row,
    ...probe,
    overwritten,
    notices: [...addNotices(id, provider), ...(row.notices ?? [])],
  };
}

function keysNaming(id: string, config: Config): string[] {
  const keys = [...namesInUse(config)].flatMap(([name, source]) => {
    const alias = ownEntry(config.aliases, name);
    return (alias ?? name).startsWith(`${id}/`) ? (alias ? `aliases.${name}` : source) : [];
  });
  return [...new Set(keys)];
}

/** Its token goes too, unless it is in a variable that the user named. */
export async function removeProvider(id: string): Promise<ProviderRemoved> {
  const ownVariable = await updateConfig((config) => {
    const { apiKeyEnv } = requireProvider(id, config);
    delete config.providers?.[id];
    return apiKeyEnv === bearerVariable(id, config) ? apiKeyEnv : undefined;
  });
  if (ownVariable && readEnvFile().has(ownVariable)) await updateEnvFile({ [ownVariable]: undefined });
  return { schemaVersion: 2, type: 'provider-remove', ok: true, id, stillUsedBy: keysNaming(id, loadConfig()) };
}
