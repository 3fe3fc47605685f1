import type { LocalProvider } from '../../../domain/config/config.ts';
import type { CatalogModel } from '../../../domain/documents/setup/model-catalog.ts';
import { splitId, trimBaseURL } from '../../../domain/models/providers.ts';
import type { Route } from '../../../domain/route.ts';
import { nearestNames } from '../../../domain/text/nearest.ts';
import { localKey } from '../../../store/config/credentials.ts';
import { isKeyRejected, type Listing, listLocal } from '../catalog/sources.ts';
import { localPrice } from '../prices.ts';
import type { RouteRequest, RoutingContext } from './context.ts';
import { refusal } from './gateway.ts';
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
  if (served || models.length === 0) return served;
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
    throw refusal('no_local_key', cause, `Save one with: amicus key ${id}`);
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
      'Leave out --gateway openrouter.',
    );
  }
  if (provider.apiKeyEnv && !localKey(provider)) {
    const hint = `Run amicus key ${id}, or set ${provider.apiKeyEnv}.`;
    throw refusal('no_local_key', `The local provider ${id} needs the bearer token in ${provider.apiKeyEnv}`, hint);
  }
  let served: CatalogModel | undefined;
  if (context.validate) {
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
    price: localPrice(provider),
    contextTokens: served?.contextLength ?? null,
    maxOutputTokens: served?.maxOutputTokens ?? null,
  };
}
