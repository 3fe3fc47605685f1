import type { HostedProvider } from '../../domain/models/descriptors.ts';
import { isHosted } from '../../domain/models/descriptors.ts';
import { AGENT_PREFIX } from '../../domain/models/providers.ts';
import { loadConfig } from '../../store/config/config.ts';
import { keyedProviders } from '../../store/config/credentials.ts';
import { findAgents } from '../models/installed-agents.ts';

export interface SetupStatus {
  /** There is a key, a local provider, an agent or a bench of the user's own. */
  configured: boolean;
  /** The providers that have a key. */
  keys: HostedProvider[];
  localProviders: string[];
  /** Those that are installed, each as `acp/<id>`. */
  agents: string[];
  default: string | null;
  council: string | null;
  chair: string | null;
  nextStep: string;
}

/** Reads files and the environment, and asks no server. */
export async function setupStatus(): Promise<SetupStatus> {
  const config = loadConfig();
  const keys = keyedProviders();
  const localProviders = Object.keys(config.providers ?? {}).filter((id) => !isHosted(id));
  const { council = null, chair = null } = config;
  const configured =
    keys.length + localProviders.length + Object.keys(config.agents ?? {}).length > 0 || council !== null;
  const setupStep = configured
    ? 'Run amicus setup in a terminal to choose a bench, or amicus setup --yes to take the one it proposes.'
    : 'Run amicus setup in a terminal: it finds your keys, local model servers and coding agents.';
  return {
    configured,
    keys,
    localProviders,
    agents: findAgents(config).flatMap(({ id, installed }) => (installed ? `${AGENT_PREFIX}/${id}` : [])),
    default: config.default ?? null,
    council,
    chair,
    nextStep: council === null ? setupStep : 'Run amicus review in a repository.',
  };
}
