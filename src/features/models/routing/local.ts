import type { LocalProvider } from '../../../domain/config/config.ts';
import type { CatalogModel } from '../../../domain/documents/setup/model-catalog.ts';
import { descriptorOf } from '../../../domain/models/descriptors.ts';
import { splitId, trimBaseURL } from '../../../domain/models/providers.ts';
import { option } from '../../../domain/options/options.ts';
import { phrase } from '../../../domain/phrase.ts';
import type { Route } from '../../../domain/route.ts';
import { nearestNames } from '../../../domain/text/nearest.ts';
import { localCredentials, localKey, withToken } from '../../../store/config/credentials.ts';
import { isKeyRejected, keyHint, type Listing, listLocal } from '../catalog/sources.ts';
import { isFreeByDefault } from '../prices.ts';
import type { RouteRequest, RoutingContext } from './context.ts';
import { refusal } from './gateway.ts';
import { localPrice } from './price.ts';
import type { LocalTarget } from './target.ts';

function servedModel(
  id: string,
  listing: Listing,
  { inherited }: RouteRequest,
  context: RoutingContext,
): CatalogModel | undefined {
  const [providerId, name] = splitId(id);
  const models = listing.models ?? [];
  // Ollama lists llama3 as llama3:latest.
  const served = models.find((model) => model.id === id) ?? models.find((model) => model.id === `${id}:latest`);
  // LiteLLM lists a route for all of a vendor's models as openai/*.
  if (served || models.length === 0 || models.some((model) => model.id.endsWith('*'))) return served;
  const cause = `The local provider ${providerId} does not serve ${name}`;
  if (inherited) return context.notify(`${cause}; it is tried all the same.`);
  const names = models.map((model) => splitId(model.id)[1]);
  const nearest = nearestNames(name, names);
  const offered = (nearest.length > 0 ? nearest : names.slice(0, 5)).map((other) => `${providerId}/${other}`);
  throw refusal('model_not_found', cause, `It serves ${offered.join(', ')}.`);
}

function checkAnswered(id: string, provider: LocalProvider, listing: Listing): void {
  if (listing.models) return;
  if (listing.status === null) {
    const cause = `The local provider ${id} at ${provider.baseURL} cannot be reached: ${listing.problem}`;
    throw refusal(
      'local_endpoint_unreachable',
      cause,
      `Start the server, then check it with: amicus provider test ${id}`,
    );
  }
  if (isKeyRejected(listing.status)) {
    const cause = `The local provider ${id} wants a valid bearer token: ${listing.problem}`;
    throw refusal('no_local_key', cause, keyHint(id, provider, `Save one with: amicus key ${id}`));
  }
}

export async function routeLocal(
  { id, provider, name }: LocalTarget,
  request: RouteRequest,
  context: RoutingContext,
): Promise<Route> {
  const model = `${id}/${name}`;
  if (context.gateway === 'openrouter') {
    throw refusal(
      'no_openrouter_route',
      `${model} is local, and OpenRouter cannot reach it`,
      phrase`Leave out ${option('gateway', 'openrouter')}.`,
    );
  }
  if (provider.apiKeyEnv && !provider.tokenCommand && !localKey(provider)) {
    const hint = `Run amicus key ${id}, or set ${provider.apiKeyEnv}.`;
    throw refusal('no_local_key', `The local provider ${id} needs the bearer token in ${provider.apiKeyEnv}`, hint);
  }
  // It throws for a variable that is not set or a token command that fails, before anything is spent.
  await withToken(id, localCredentials(id, provider));
  if (context.hasCeiling && isFreeByDefault(provider)) {
    context.notify(
      `${id} has no price, so its calls count as free and no ceiling holds them. Set providers.${id}.pricing in config.json, to zero if it is free.`,
    );
  }
  let served: CatalogModel | undefined;
  if (context.validate && descriptorOf(provider).listing !== 'incomplete') {
    const probe = context.probes.get(id) ?? listLocal(id, provider);
    context.probes.set(id, probe);
    const listing = await probe;
    checkAnswered(id, provider, listing);
    served = servedModel(model, listing, request, context);
  }
  return {
    model,
    modelInput: request.modelInput,
    gateway: 'local',
    provider: id,
    wireModel: name,
    baseURL: trimBaseURL(provider.baseURL),
    flavor: provider.flavor ?? 'generic',
    price: await localPrice(provider, name),
    contextTokens: served?.contextLength ?? null,
    maxOutputTokens: served?.maxOutputTokens ?? null,
  };
}
