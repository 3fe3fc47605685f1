import { BUILTIN_AGENTS } from '../../domain/agents.ts';
import type { PriceTier } from '../../domain/config/config.ts';
import { AGENT_PREFIX } from '../../domain/models/providers.ts';
import type { Route } from '../../domain/route.ts';
import { isFree } from '../../domain/usage.ts';
import { freeBench, isChatModel } from '../models/builtin-benches.ts';
import { patientCatalog } from '../models/catalog/refresh.ts';
import { isOverCap } from '../models/prices.ts';
import { tryRoutes } from '../models/routing/bench.ts';
import { localPrice } from '../models/routing/price.ts';
import { createRouter } from '../models/routing/router.ts';
import { hostedTarget } from '../models/routing/target.ts';
import type { Discovery } from './discover.ts';
import { ALIASES_BY_TIER, type Candidate, localVendor } from './proposal.ts';

const MAX_UNKNOWN_MODELS = 20;

async function hostedCandidates({ config, keys, outOfCredit }: Discovery, tier: PriceTier): Promise<Candidate[]> {
  if (keys.length === 0) return [];
  const { models } = await patientCatalog();
  const router = createRouter({ config });
  const usable = async (names: readonly string[]): Promise<Route[]> =>
    (await tryRoutes(names, router))
      .flatMap(({ route }) => route ?? [])
      .filter(({ provider, price }) => keys.some((keyed) => keyed === provider) && !isOverCap(price, config));
  const affordable = ({ gateway, price }: Route): boolean => !outOfCredit || gateway !== 'openrouter' || isFree(price);
  let routes = await usable([...ALIASES_BY_TIER[tier], ...(outOfCredit ? freeBench(models) : [])]);
  if (routes.length < 2) {
    // A gateway of the user's own may list none of the built-in families.
    const listed = models.filter(({ id }) => isChatModel(id) && keys.some((keyed) => id.startsWith(`${keyed}/`)));
    routes = [...routes, ...(await usable(listed.slice(0, MAX_UNKNOWN_MODELS).map(({ id }) => id)))];
  }
  return (routes.some(affordable) ? routes.filter(affordable) : routes).map(({ modelInput, model, price }) => ({
    name: modelInput,
    model,
    vendor: hostedTarget(model).vendor,
    price,
  }));
}

/** Every model that can take a seat, the most wanted first: hosted models, then agents, then local models. */
export async function findCandidates(discovery: Discovery, tier: PriceTier): Promise<Candidate[]> {
  const agents = discovery.agents.map(({ id }) => {
    const model = `${AGENT_PREFIX}/${id}`;
    return { name: model, model, vendor: BUILTIN_AGENTS[id]?.vendor ?? id, price: null };
  });
  const local = discovery.servers.flatMap(({ id, provider, models }) =>
    models.map(async (name) => ({
      name: `${id}/${name}`,
      model: `${id}/${name}`,
      vendor: localVendor(name),
      price: await localPrice(provider, name),
    })),
  );
  return [...(await hostedCandidates(discovery, tier)), ...agents, ...(await Promise.all(local))];
}
