import { AmicusError } from '../../../domain/errors.ts';
import { ownEntry } from '../../../domain/json.ts';
import type { Route } from '../../../domain/route.ts';
import { cheaperFamilies } from '../families.ts';
import { isOverCap } from '../prices.ts';
import type { RoutingContext } from './context.ts';
import { routeTarget } from './resolve.ts';
import { hostedTarget, targetOf } from './target.ts';

const DEFAULT_SUBSTITUTIONS = 2;

function configuredChain(route: Route, { config }: RoutingContext): string[] | undefined {
  const plainId = route.gateway === 'openrouter' ? route.wireModel : route.model;
  const vendor = route.gateway === 'openrouter' ? hostedTarget(route.model).vendor : route.provider;
  const keys = [route.model, plainId, route.modelInput, vendor];
  return keys.map((key) => ownEntry(config.fallbacks?.chains, key)).find(Boolean);
}

/** The vendor's cheaper tiers, by the same gateway. A tier that the vendor does not list is left out. */
async function cheaperTiers(route: Route, context: RoutingContext): Promise<Route[]> {
  if (route.gateway !== 'direct' && route.gateway !== 'openrouter') return [];
  const { vendor, name } = hostedTarget(route.model);
  const sameGateway = { ...context, gateway: route.gateway };
  const routes: Route[] = [];
  const { families, isPlaced } = cheaperFamilies(vendor, name);
  for (const family of families) {
    const target = hostedTarget(`${vendor}/${family.pinned}`, family);
    const request = { modelInput: route.modelInput, inherited: false };
    try {
      routes.push(await routeTarget(target, request, sameGateway));
    } catch (error) {
      if (!(error instanceof AmicusError)) throw error;
    }
  }
  return isPlaced
    ? routes
    : routes.filter(
        ({ price }) => price && route.price && !route.price.borrowedFrom && price.output < route.price.output,
      );
}

async function followChain(chain: readonly string[], route: Route, context: RoutingContext): Promise<Route[]> {
  const routes: Route[] = [];
  for (const modelInput of chain) {
    try {
      const next = await routeTarget(targetOf(modelInput, context.config), { modelInput, inherited: false }, context);
      routes.push({ ...next, modelInput: route.modelInput });
    } catch (error) {
      if (!(error instanceof AmicusError)) throw error;
      context.notify(`The fallback chain of ${route.model} ends before ${modelInput}: ${error.message}`);
      break;
    }
  }
  return routes;
}

/** The substitutes for a route, in order. Each keeps the route's `modelInput`. */
export async function fallbackRoutes(route: Route, context: RoutingContext): Promise<Route[]> {
  const chain = configuredChain(route, context);
  const candidates = chain ? await followChain(chain, route, context) : await cheaperTiers(route, context);
  const models = candidates.map(({ model }) => model);
  return candidates
    .filter(({ model }, index) => model !== route.model && models.indexOf(model) === index)
    .filter(({ price }) => !isOverCap(price, context.config))
    .slice(0, context.config.fallbacks?.maxSubstitutions ?? DEFAULT_SUBSTITUTIONS);
}
