import { unknownProviderSettings } from '../../domain/config/check-config.ts';
import { localProviders } from '../../domain/config/config.ts';
import { ownEntry } from '../../domain/json.ts';
import { HOSTED } from '../../domain/models/descriptors.ts';
import { AGENT_PREFIX, splitId } from '../../domain/models/providers.ts';
import { formatDollars } from '../../domain/text/format.ts';
import { plural } from '../../domain/text/plain.ts';
import { loadConfig } from '../../store/config/config.ts';
import { keyedProviders } from '../../store/config/credentials.ts';
import { namesInUse, staleNames, standingOf } from '../models/audit.ts';
import { readCatalog } from '../models/catalog/catalog-file.ts';
import { patientCatalog } from '../models/catalog/refresh.ts';
import { findAgents } from '../models/installed-agents.ts';
import { CREDIT_HINT, creditLeft, creditProblem } from '../models/keys/describe-credit.ts';
import { probeProvider } from '../models/providers/browse.ts';
import { resolveBench } from '../models/routing/bench.ts';
import { createRouter } from '../models/routing/router.ts';
import { allOf, type Check, ok, warn } from './check.ts';

const LOW_CREDIT_DOLLARS = 1;

export const keysCheck: Check = {
  id: 'keys',
  name: 'Keys',
  worst: 'error',
  async examine({ config, keyChecks }) {
    const checks = await keyChecks();
    const rejected = checks
      .filter(({ outcome }) => outcome === 'rejected')
      .map(({ provider }) => warn(`${HOSTED[provider].name} rejects its key.`, `Run amicus key ${provider}.`));
    const names = checks.map(
      ({ provider, problem }) => `${HOSTED[provider].name}${problem ? ` (not checked: ${problem})` : ''}`,
    );
    if (checks.length > 0) return allOf(rejected, names.join(', '));
    const keyless =
      Object.keys(localProviders(config)).length > 0 || findAgents(config).some(({ installed }) => installed);
    if (keyless) return ok('None, and local providers and agents need none.');
    return { status: 'error', message: 'There is no key, local provider or agent.', hint: 'Run amicus setup.' };
  },
};

export const catalogCheck: Check = {
  id: 'catalog',
  name: 'Model catalog',
  worst: 'warn',
  async examine() {
    if (keyedProviders().length === 0) return ok('Not needed without a key.');
    const { models, lastRefreshError } = await patientCatalog(readCatalog().lastRefreshError !== null);
    const counted = plural(models.length, 'model');
    if (lastRefreshError === null) return ok(counted);
    const hint = 'Check the network and your keys, then run amicus models --refresh.';
    return warn(`The refresh failed for ${lastRefreshError}. The cache has ${counted}.`, hint);
  },
};

export const defaultModelCheck: Check = {
  id: 'default-model',
  name: 'Default models',
  worst: 'error',
  async examine() {
    const config = loadConfig();
    const { default: solo, chair, council } = config;
    const router = createRouter({ config });
    const working: string[] = [];
    if (solo) working.push(`default ${(await router.route(solo)).model}`);
    if (chair) working.push(`chair ${(await router.route(chair)).model}`);
    const bench = council ? await resolveBench(council, router, config) : undefined;
    if (bench) working.push(`council ${bench.members.join(', ')}`);
    if (!solo && !bench) return warn('No default model or bench is set.', 'Run amicus setup.');
    const hint = `See amicus council show ${council}.`;
    const dropped = bench?.dropped.map(({ member, reason }) => warn(`The council drops ${member}: ${reason}`, hint));
    return allOf(dropped ?? [], working.join('; '));
  },
};

export const aliasesCheck: Check = {
  id: 'aliases',
  name: 'Aliases',
  worst: 'warn',
  examine({ config }) {
    const stale = staleNames({ config, keyed: keyedProviders(), models: readCatalog().models });
    if (stale.length === 0) return ok(`${Object.keys(config.aliases ?? {}).length} of your own, and none stale.`);
    const names = stale.map(({ alias }) => alias).join(', ');
    return warn(`No listed model answers to ${names}.`, 'Run amicus models --check for the nearest names.');
  },
};

export const creditCheck: Check = {
  id: 'openrouter-credit',
  name: 'OpenRouter credit',
  worst: 'warn',
  async examine({ keyChecks }) {
    const check = (await keyChecks()).find(({ provider }) => provider === 'openrouter');
    if (!check) return ok('There is no OpenRouter key.');
    const { credit, problem } = check;
    if (!credit) {
      return warn(
        `OpenRouter did not say: ${problem ?? 'its answer has no figures'}.`,
        'Check the network and the key.',
      );
    }
    const noCredit = creditProblem(credit);
    if (noCredit) return warn(noCredit, CREDIT_HINT);
    const left = creditLeft(credit);
    if (left === null) return ok('The key has no limit.');
    return left < LOW_CREDIT_DOLLARS
      ? warn(`Only ${formatDollars(left)} is left.`, CREDIT_HINT)
      : ok(`${formatDollars(left)} is left.`);
  },
};

export const localProvidersCheck: Check = {
  id: 'local-providers',
  name: 'Local providers',
  worst: 'warn',
  async examine({ config }) {
    const providers = localProviders(config);
    const unknown = Object.entries(config.providers ?? {})
      .flatMap(([id, settings]) => unknownProviderSettings(id, settings))
      .map((notice) => warn(notice, 'Correct or remove it.'));
    const findings = Object.entries(providers).map(async ([id, provider]) => {
      const { problem, hint } = await probeProvider(id, provider);
      return hint ? warn(`${id} at ${provider.baseURL}: ${problem}.`, hint) : ok(id);
    });
    return allOf([...(await Promise.all(findings)), ...unknown], Object.keys(providers).join(', ') || 'None.');
  },
};

export const agentsCheck: Check = {
  id: 'agents',
  name: 'Agents',
  worst: 'warn',
  examine({ config }) {
    const models = [...namesInUse(config).keys()].map(
      (name) => standingOf(name, { config, keyed: [], models: [] }).model,
    );
    const seated = models.map(splitId).flatMap(([head, rest]) => (head === AGENT_PREFIX ? splitId(rest)[0] : []));
    const agents = findAgents(config);
    const missing = agents
      .filter(({ id, installed }) => !installed && (seated.includes(id) || ownEntry(config.agents, id)))
      .map(({ id, command, remedy }) =>
        warn(`The command of ${AGENT_PREFIX}/${id}, ${command}, is not installed.`, remedy),
      );
    return allOf(
      missing,
      agents.flatMap(({ id, installed }) => (installed ? `${AGENT_PREFIX}/${id}` : [])).join(', ') || 'None.',
    );
  },
};
