import { unknownProviderSettings } from '../../../domain/config/check-config.ts';
import { type Config, type LocalProvider, localProvider, localProviders } from '../../../domain/config/config.ts';
import type {
  ProviderList,
  ProviderProbe,
  ProviderRow,
  ProviderTest,
} from '../../../domain/documents/setup/providers.ts';
import { badArgs } from '../../../domain/errors.ts';
import { descriptorOf } from '../../../domain/models/descriptors.ts';
import { loadConfig } from '../../../store/config/config.ts';
import { localKey } from '../../../store/config/credentials.ts';
import { isKeyRejected, keyHint, listLocal } from '../catalog/sources.ts';
import { configuredPrice, priceSource } from '../prices.ts';

export function providerRow(id: string, provider: LocalProvider): ProviderRow {
  const { baseURL, flavor = 'generic', apiKeyEnv = null } = provider;
  const { input, output } = configuredPrice(provider.pricing ?? {});
  return {
    id,
    baseURL,
    flavor,
    apiKeyEnv,
    pricing: { prompt: input, completion: output },
    priceSource: priceSource(provider),
    notices: unknownProviderSettings(id, provider),
  };
}

export function requireProvider(id: string, config: Config): LocalProvider {
  const provider = localProvider(config, id);
  if (provider) return provider;
  const ids = Object.keys(localProviders(config));
  const hint = ids.length > 0 ? `Choose one of: ${ids.join(', ')}.` : 'Add one with amicus provider add.';
  throw badArgs(`There is no local provider "${id}".`, hint);
}

/** As a launch sees it: a server that answers but lists no models can still be called. */
export async function probeProvider(id: string, provider: LocalProvider): Promise<ProviderProbe> {
  const outcome = (reachable: boolean, problem: string, hint: string): ProviderProbe => ({
    reachable,
    models: [],
    problem,
    hint,
  });
  const descriptor = descriptorOf(provider);
  const saveKey = `Save its bearer token with: amicus key ${id}`;
  if (provider.apiKeyEnv && !provider.tokenCommand && !localKey(provider))
    return outcome(false, `${provider.apiKeyEnv} is not set`, saveKey);
  const listing = await listLocal(id, provider);
  if (listing.models?.length === 0) return outcome(true, 'it has no models', 'Pull or load a model.');
  if (listing.models) {
    return { reachable: true, models: listing.models.map((model) => model.id), problem: null, hint: null };
  }
  if (listing.hint) return outcome(false, listing.problem, listing.hint);
  if (isKeyRejected(listing.status, descriptor)) return outcome(false, listing.problem, keyHint(id, provider, saveKey));
  if (listing.status === null || listing.status >= 500) {
    return outcome(false, listing.problem, 'Start the server, or check its address.');
  }
  if (descriptor.listing === 'incomplete') return { reachable: true, models: [], problem: null, hint: null };
  return outcome(true, `it lists no models: ${listing.problem}`, 'Check the address, which usually ends in /v1.');
}

export function listProviders(): ProviderList {
  const providers = Object.entries(localProviders(loadConfig())).map(([id, provider]) => providerRow(id, provider));
  return { schemaVersion: 2, type: 'provider-list', providers };
}

export async function testProvider(id: string): Promise<ProviderTest> {
  const provider = requireProvider(id, loadConfig());
  const probe = await probeProvider(id, provider);
  return { schemaVersion: 2, type: 'provider-test', ok: probe.reachable, ...providerRow(id, provider), ...probe };
}
