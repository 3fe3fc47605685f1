import type { Config, PriceTier } from '../../domain/config/config.ts';
import type { AliasSaved, Setup } from '../../domain/documents/setup/setup.ts';
import { AmicusError, badArgs } from '../../domain/errors.ts';
import { ownEntry } from '../../domain/json.ts';
import { configPath, updateConfig } from '../../store/config/config.ts';
import { pathExists } from '../../store/files/inspect.ts';
import { spendLedgerPath } from '../../store/paths.ts';
import { resolveBench, tryRoutes } from '../models/routing/bench.ts';
import { createRouter } from '../models/routing/router.ts';
import { targetOf } from '../models/routing/target.ts';
import { findCandidates } from './candidates.ts';
import { proposalCaveats } from './describe.ts';
import { type Discovery, discover } from './discover.ts';
import { type Proposal, proposeBench, typicalCost } from './proposal.ts';

const BENCH_NAME = 'default';
const NEW_USERS_RUNS_DIR = '.amicus/runs';

function setupDocument(config: Config, facts: Pick<Setup, 'models' | 'kept' | 'estimatedCost' | 'notices'>): Setup {
  const { council = BENCH_NAME, chair = null, default: solo = null } = config;
  return { schemaVersion: 2, type: 'setup', configPath: configPath(), council, chair, default: solo, ...facts };
}

function addServers(config: Config, { servers }: Discovery): void {
  for (const { id, provider } of servers) {
    if (!ownEntry(config.providers, id)) config.providers = { ...config.providers, [id]: provider };
  }
}

async function isReachable(model: string | undefined, config: Config): Promise<boolean> {
  return model !== undefined && (await tryRoutes([model], createRouter({ config }))).every(({ route }) => route);
}

/** Makes the proposal the bench and chair that commands use when given none. A default model that works stays. */
export async function saveSetup(discovery: Discovery, proposal: Proposal, tier?: PriceTier): Promise<Setup> {
  const models = proposal.seats.map(({ name }) => name);
  const keepDefault = await isReachable(discovery.config.default, discovery.config);
  return updateConfig((config) => {
    // Someone who has used amicus before may have scripts that look for runs in the project's root.
    if (config.council === undefined && !pathExists(spendLedgerPath())) config.runsDir ??= NEW_USERS_RUNS_DIR;
    addServers(config, discovery);
    config.councils = { ...config.councils, [BENCH_NAME]: models };
    config.council = BENCH_NAME;
    config.chair = proposal.chair?.name;
    if (!keepDefault) config.default = models[0];
    if (tier) config.routing = { ...config.routing, tier };
    const notices = [...discovery.notices, ...proposalCaveats(proposal)];
    return setupDocument(config, { models, kept: false, estimatedCost: typicalCost(proposal), notices });
  });
}

async function workingBench(config: Config): Promise<string[] | undefined> {
  if (config.council === undefined || (config.chair && !(await isReachable(config.chair, config)))) return undefined;
  try {
    return (await resolveBench(config.council, createRouter({ config }), config)).members;
  } catch (error) {
    if (error instanceof AmicusError) return undefined;
    throw error;
  }
}

/** With nobody to ask, a chair that the user chose stays as long as it can be reached. */
async function withOwnChair(proposal: Proposal, config: Config): Promise<Proposal> {
  const [{ route } = {}] = await tryRoutes(config.chair ? [config.chair] : [], createRouter({ config }));
  return route ? { ...proposal, chair: { ...route, name: route.modelInput, vendor: route.provider } } : proposal;
}

/** Setup with no questions. A bench that the user has, and that works, is left as it is. */
export async function autoSetup(): Promise<Setup> {
  const discovery = await discover();
  const { config, notices } = discovery;
  const models = await workingBench(config);
  if (models) {
    return updateConfig((current) => {
      addServers(current, discovery);
      return setupDocument(current, { models, kept: true, estimatedCost: null, notices });
    });
  }
  const candidates = await findCandidates(discovery, config.routing?.tier ?? 'balanced');
  if (candidates.length > 0) return saveSetup(discovery, await withOwnChair(proposeBench(candidates), config));
  throw new AmicusError(
    'MISSING_KEY',
    ['No usable key, local model server or coding agent was found.', ...notices].join(' '),
    'Run amicus key openrouter, or start Ollama, LM Studio, vLLM or llama.cpp. Then run amicus setup again.',
  );
}

/** `assignment` is `name=id`. */
export async function addAlias(assignment: string): Promise<AliasSaved> {
  const [, alias, typed = ''] = /^([a-zA-Z0-9][\w.-]{0,63})\s*=(.+)$/.exec(assignment.trim()) ?? [];
  if (!alias) {
    const hint = 'Write name=vendor/model, with a name of letters, digits, ".", "_" or "-".';
    throw badArgs(`${JSON.stringify(assignment.slice(0, 80))} does not give a name and a model.`, hint);
  }
  const model = typed.trim();
  return updateConfig((config) => {
    config.aliases = { ...config.aliases, [alias]: model };
    targetOf(alias, config);
    return { schemaVersion: 2, type: 'alias', alias, model };
  });
}
