import { unknownProviderSettings } from '../../../domain/config/check-config.ts';
import { AmicusError } from '../../../domain/errors.ts';
import { AGENT_PREFIX } from '../../../domain/models/providers.ts';
import type { Route } from '../../../domain/route.ts';
import { knownAgents } from '../../../store/config/credentials.ts';
import { findAgent } from '../installed-agents.ts';
import type { RouteRequest, RoutingContext } from './context.ts';
import { routeLocal } from './local.ts';
import { borrowedPriceNotice } from './price.ts';
import type { Target } from './target.ts';

function routeAgent(id: string, name: string, { modelInput }: RouteRequest, context: RoutingContext): Route {
  const agent = findAgent(id, context.config);
  if (!agent) {
    const ids = Object.keys(knownAgents(context.config));
    const hint = `Choose one of ${ids.join(', ')}, or add it under "agents" in config.json.`;
    throw new AmicusError('BAD_MODEL', `There is no agent "${id}".`, hint);
  }
  if (context.validate && !agent.installed) {
    throw new AmicusError(
      'BAD_MODEL',
      `${modelInput} needs the command "${agent.command}", which was not found.`,
      agent.remedy,
    );
  }
  return {
    model: [AGENT_PREFIX, id, ...(name ? [name] : [])].join('/'),
    modelInput,
    gateway: 'agent',
    provider: id,
    wireModel: name,
    baseURL: '',
    price: null,
    contextTokens: null,
    maxOutputTokens: null,
  };
}

export async function routeTarget(target: Target, request: RouteRequest, context: RoutingContext): Promise<Route> {
  if (target.kind === 'agent') return routeAgent(target.id, target.name, request, context);
  // A launch of local models alone loads no catalog code.
  const route = await (target.kind === 'hosted'
    ? (await import('./hosted.ts')).routeHosted(target, request, context)
    : routeLocal(target, request, context));
  const settings = context.config.providers?.[route.provider] ?? {};
  for (const notice of unknownProviderSettings(route.provider, settings)) context.notify(notice);
  if (route.price?.borrowedFrom) context.notify(borrowedPriceNotice(route));
  return settings.concurrency ? { ...route, concurrency: settings.concurrency } : route;
}
