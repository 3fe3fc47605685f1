import { type Config, type LocalProvider, localProviders } from '../../domain/config/config.ts';
import type { HostedProvider } from '../../domain/models/descriptors.ts';
import { HOSTED, SERVER_PRESETS } from '../../domain/models/descriptors.ts';
import { splitId, trimBaseURL } from '../../domain/models/providers.ts';
import { loadConfig } from '../../store/config/config.ts';
import { isChatModel } from '../models/builtin-benches.ts';
import { isKeyRejected, listLocal } from '../models/catalog/sources.ts';
import { type FoundAgent, findAgents } from '../models/installed-agents.ts';
import { checkKnownKeys } from '../models/keys/check.ts';
import { CREDIT_HINT, creditProblem } from '../models/keys/describe-credit.ts';
import { presetBaseURL } from '../models/providers/presets.ts';

export interface FoundServer {
  id: string;
  provider: LocalProvider;
  /** Those that can review, without the provider's id. */
  models: string[];
}

export interface Discovery {
  config: Config;
  /** The providers with a key that was not rejected. */
  keys: HostedProvider[];
  outOfCredit: boolean;
  servers: FoundServer[];
  agents: FoundAgent[];
  /** What was found but cannot be used as it is, with the remedy. */
  notices: string[];
}

/** The configured providers, and each kind of server whose id and address are both still free. */
function serversToTry(config: Config): Map<string, LocalProvider> {
  const servers = new Map(Object.entries(localProviders(config)));
  for (const flavor of SERVER_PRESETS) {
    const baseURL = presetBaseURL(flavor);
    const sameServer = (other: LocalProvider): boolean =>
      trimBaseURL(other.baseURL).replace('//localhost', '//127.0.0.1') === baseURL;
    if (servers.has(flavor) || [...servers.values()].some(sameServer)) continue;
    servers.set(flavor, { type: 'openai-compatible', baseURL, flavor });
  }
  return servers;
}

async function tryServer(
  id: string,
  provider: LocalProvider,
  config: Config,
): Promise<FoundServer | string | undefined> {
  const listing = await listLocal(id, provider);
  const where = `${id} at ${provider.baseURL}`;
  if (listing.models) {
    // Ollama runs a model tagged "cloud" on its own hosts, not here.
    const models = listing.models
      .map((model) => splitId(model.id)[1])
      .filter((name) => isChatModel(name) && !/[:-]cloud$/.test(name));
    return models.length > 0 ? { id, provider, models } : `${where} has no model that can review. Pull or load one.`;
  }
  if (config.providers?.[id]) return `${where} gave no models: ${listing.problem}. See amicus provider test ${id}.`;
  if (!isKeyRejected(listing.status)) return undefined;
  return `${where} wants a bearer token. Add it with: amicus provider add ${id} --preset ${id} --bearer-env <NAME>`;
}

export function agentsWithoutAdapter(): FoundAgent[] {
  return findAgents(loadConfig()).filter(({ needsAdapter }) => needsAdapter);
}

/** Looks for keys, running model servers and installed agents. It changes nothing, and pays for nothing. */
export async function discover(): Promise<Discovery> {
  const config = loadConfig();
  const [checks, tried] = await Promise.all([
    checkKnownKeys(),
    Promise.all([...serversToTry(config)].map(([id, provider]) => tryServer(id, provider, config))),
  ]);
  const agents = findAgents(config);
  const noCredit = checks.map(({ credit }) => creditProblem(credit)).find(Boolean);
  const keyNotices = checks.flatMap(({ provider, outcome, problem }) => {
    if (outcome === 'rejected') {
      return `${HOSTED[provider].name} rejects its key. Replace it with: amicus key ${provider}`;
    }
    return outcome === 'unchecked' ? `The key for ${HOSTED[provider].name} could not be checked: ${problem}.` : [];
  });
  return {
    config,
    keys: checks.flatMap(({ provider, outcome }) => (outcome === 'rejected' ? [] : provider)),
    outOfCredit: noCredit !== undefined,
    servers: tried.filter((server) => typeof server === 'object'),
    agents: agents.filter(({ installed }) => installed),
    notices: [
      ...keyNotices,
      ...(noCredit ? [`${noCredit} ${CREDIT_HINT}`] : []),
      ...tried.filter((notice) => typeof notice === 'string'),
      ...agents.flatMap(({ name, needsAdapter, remedy }) =>
        needsAdapter ? `${name} needs an adapter to take a seat. ${remedy}` : [],
      ),
    ],
  };
}
