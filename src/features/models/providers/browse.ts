import type { Config, LocalProvider } from '../../../domain/config/config.ts';
import type {
  ProviderList,
  ProviderProbe,
  ProviderRow,
  ProviderTest,
} from '../../../domain/documents/setup/providers.ts';
import { badArgs } from '../../../domain/errors.ts';
import { ownEntry } from '../../../domain/json.ts';
import { loadConfig } from '../../../store/config/config.ts';
import { localKey } from '../../../store/config/credentials.ts';
import { isKeyRejected, listLocal } from '../catalog/sources.ts';
import { localPrice } from '../prices.ts';

export function providerRow(id: string, provider: LocalProvider): ProviderRow {
  const { baseURL, flavor = 'generic', apiKeyEnv = null } = provider;
  const { input, output } = localPrice(provider);
  return { id, baseURL, flavor, apiKeyEnv, pricing: { prompt: input, completion: output } };
}

export function requireProvider(id: string, config: Config): LocalProvider {
  const provider = ownEntry(config.providers, id);
  if (provider) return provider;
  const ids = Object.keys(config.providers ?? {});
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
  const keyHint = `Save its bearer token with: amicus key ${id}`;
  if (provider.apiKeyEnv && !localKey(provider)) return outcome(false, `${provider.apiKeyEnv} is not set`, keyHint);
  const listing = await listLocal(id, provider);
  if (listing.models?.length === 0) return outcome(true, 'it has no models', 'Pull or load a model.');
  if (listing.models) {
    return { reachable: true, models: listing.models.map((model) => model.id), problem: null, hint: null };
  }
  if (isKeyRejected(listing.status)) return outcome(false, listing.problem, keyHint);
  if (listing.status === null || listing.status >= 500) {
    return outcome(false, listing.problem, 'Start the server, or check its address.');
  }
  return outcome(true, `it lists no models: ${listing.problem}`, 'Check the address, which usually ends in /v1.');
}

export function listProviders(): ProviderList {
  const providers = Object.entries(loadConfig().providers ?? {}).map(([id, provider]) => providerRow(id, provider));
  return { schemaVersion: 2, type: 'provider-list', providers };
}

export async function testProvider(id: string): Promise<ProviderTest> {
  const provider = requireProvider(id, loadConfig());
  const probe = await probeProvider(id, provider);
  return { schemaVersion: 2, type: 'provider-test', ok: probe.reachable, ...providerRow(id, provider), ...probe };
}
