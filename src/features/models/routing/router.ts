import { misspeltSettings } from '../../../domain/config/check-config.ts';
import type { Config } from '../../../domain/config/config.ts';
import type { GatewayChoice, Route } from '../../../domain/route.ts';
import type { RoutingContext } from './context.ts';
import { routeTarget } from './resolve.ts';
import { targetOf } from './target.ts';

export interface RouterOptions {
  config: Config;
  gateway?: GatewayChoice | undefined;
  /** False takes a model's name on trust, and does not probe a local server. */
  validate?: boolean | undefined;
  /** The launch's own ceiling, if it has one. */
  maxCost?: number | undefined;
}

export interface Router {
  /** Rejects with an AmicusError when the model cannot be reached. */
  route(modelInput: string, options?: { inherited?: boolean }): Promise<Route>;
  /** The substitutes for a route, whether or not fallback is switched on. */
  fallbacks(route: Route): Promise<Route[]>;
  /** What the user should be told about the routes so far, each once. */
  notices: string[];
}

/** One router serves one launch: it asks each local server, and reads the catalog, at most once. */
export function createRouter({ config, gateway = 'auto', validate = true, maxCost }: RouterOptions): Router {
  const notices = misspeltSettings(config);
  const notify = (notice: string): undefined => {
    if (!notices.includes(notice)) notices.push(notice);
  };
  const hasCeiling = Boolean(maxCost || config.maxCost) || config.monthlyBudget !== undefined;
  const context: RoutingContext = { config, gateway, validate, hasCeiling, probes: new Map(), notify };
  return {
    notices,
    route: async (modelInput, { inherited = false } = {}) =>
      routeTarget(targetOf(modelInput, config), { modelInput, inherited }, context),
    fallbacks: async (route) => (await import('./fallbacks.ts')).fallbackRoutes(route, context),
  };
}
