import type { CatalogModel } from '../../../domain/documents/setup/model-catalog.ts';
import type { AmicusError } from '../../../domain/errors.ts';
import type { HostedProvider } from '../../../domain/models/descriptors.ts';
import { HOSTED, isHosted } from '../../../domain/models/descriptors.ts';
import { splitId } from '../../../domain/models/providers.ts';
import { option } from '../../../domain/options/options.ts';
import { phrase } from '../../../domain/phrase.ts';
import type { Price, Route } from '../../../domain/route.ts';
import { hostedBaseURL, hostedKey, requestSettings } from '../../../store/config/credentials.ts';
import { isChatModel } from '../builtin-benches.ts';
import type { Catalog } from '../catalog/catalog-file.ts';
import { currentCatalog, mayRefreshAgain, refreshForLaunch } from '../catalog/refresh.ts';
import { catalogPrice } from '../prices.ts';
import type { RouteRequest, RoutingContext } from './context.ts';
import { chooseProvider, refusal } from './gateway.ts';
import { type Lookup, lookUp, nearestIds } from './lookup.ts';
import { borrowedPrice, ownPrice } from './price.ts';
import type { HostedTarget } from './target.ts';

/** A model that the cache lacks may have come out since, so the provider is asked before it is refused. */
async function catalogFor(target: HostedTarget, provider: HostedProvider, context: RoutingContext): Promise<Catalog> {
  context.catalog ??= currentCatalog();
  const catalog = await context.catalog;
  if (!lookUp(target, provider, catalog.models).missing || !mayRefreshAgain(catalog)) return catalog;
  context.secondLook ??= refreshForLaunch(catalog);
  return context.secondLook;
}

function notListed(
  target: HostedTarget,
  provider: HostedProvider,
  { modelInput }: RouteRequest,
  models: readonly CatalogModel[],
  { gateway }: RoutingContext,
): AmicusError {
  const { id } = lookUp(target, provider, models);
  const cause = `${id === modelInput ? id : `${modelInput} (${id})`} is not among the models that ${HOSTED[provider].name} lists`;
  const other = provider !== 'openrouter' ? 'openrouter' : isHosted(target.vendor) && target.vendor;
  const elsewhere = other && other !== provider ? lookUp(target, other, models).entry : undefined;
  if (elsewhere && gateway !== 'auto') {
    return refusal(
      `${gateway}_unavailable`,
      cause,
      phrase`Leave out ${option('gateway', gateway)}, and use ${elsewhere.id}.`,
    );
  }
  const nearest = elsewhere ? [elsewhere.id] : nearestIds(id, models);
  const offer = nearest.length > 0 ? `Did you mean ${nearest.join(' or ')}?` : 'Find it with amicus models --search.';
  return refusal(
    'model_not_found',
    cause,
    phrase`${offer} To try it all the same, add ${option('validateModel', false)}.`,
  );
}

async function dearestPrice(
  provider: HostedProvider,
  wireModel: string,
  models: readonly CatalogModel[],
): Promise<Price | null> {
  if (wireModel.endsWith(':free')) return { input: 0, output: 0 };
  const prefix = provider === 'openrouter' ? 'openrouter/' : `openrouter/${provider}/`;
  const listed = models
    .filter(({ id }) => id.startsWith(prefix))
    .map((model): [string, Price | null] => [model.id.slice(prefix.length), catalogPrice(model)]);
  const { tablePrices } = await import('../catalog/price-table.ts');
  return borrowedPrice(wireModel, [...listed, ...tablePrices(HOSTED[provider].tableId ?? provider, Date.now())]);
}

/** OpenRouter's list has its prices. A vendor's has none: they come from the table, else from OpenRouter's list. */
async function limitsAndPrice(
  target: HostedTarget,
  provider: HostedProvider,
  { id, entry }: Lookup,
  models: readonly CatalogModel[],
  { config }: RoutingContext,
): Promise<Pick<Route, 'price' | 'contextTokens' | 'maxOutputTokens'>> {
  const wireModel = splitId(id)[1];
  const { prices, tableId } = HOSTED[provider];
  const twin =
    prices === 'table'
      ? lookUp({ ...target, name: wireModel, family: undefined }, 'openrouter', models).entry
      : undefined;
  const tabled =
    prices === 'table' || !entry
      ? (await import('../catalog/price-table.ts')).tableEntry(tableId, wireModel, Date.now())
      : undefined;
  const listed = tabled?.price ?? catalogPrice(entry) ?? catalogPrice(twin);
  return {
    price:
      ownPrice(config.providers?.[provider], wireModel) ?? listed ?? (await dearestPrice(provider, wireModel, models)),
    contextTokens: entry?.contextLength ?? twin?.contextLength ?? tabled?.contextTokens ?? null,
    maxOutputTokens: entry?.maxOutputTokens ?? twin?.maxOutputTokens ?? null,
  };
}

export async function routeHosted(
  target: HostedTarget,
  request: RouteRequest,
  context: RoutingContext,
): Promise<Route> {
  const provider = chooseProvider(request.modelInput, target, {
    gateway: context.gateway,
    prefer: context.config.routing?.prefer ?? 'direct',
    hasKey: (candidate) => hostedKey(candidate) !== undefined,
  });
  const baseURL = hostedBaseURL(provider);
  // It throws for a variable that is not set, before anything is spent.
  requestSettings(provider, context.config.providers?.[provider]);
  const { models } = await catalogFor(target, provider, context);
  const found = lookUp(target, provider, models);
  if (context.validate && !found.entry) {
    const { name } = HOSTED[provider];
    if (!found.missing) {
      context.notify(`The list of ${name}'s models could not be had, so model names are not checked.`);
    } else if (request.inherited) context.notify(`${name} no longer lists ${found.id}; it is tried all the same.`);
    else throw notListed(target, provider, request, models, context);
  }
  const successors = found.successors.filter(isChatModel);
  if (successors.length > 0) {
    context.notify(
      `${request.modelInput} stands for ${found.id}, though newer models are listed under names that amicus cannot place: ${successors.slice(0, 4).join(', ')}. To use one, run amicus setup --add-alias ${request.modelInput}=${successors[0]}`,
    );
  }
  return {
    model: found.id,
    modelInput: request.modelInput,
    gateway: provider === 'openrouter' ? 'openrouter' : 'direct',
    provider,
    wireModel: splitId(found.id)[1],
    baseURL,
    ...(await limitsAndPrice(target, provider, found, models, context)),
  };
}
