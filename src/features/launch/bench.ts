import type { Config } from '../../domain/config/config.ts';
import { badArgs } from '../../domain/errors.ts';
import { option } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';
import type { Route } from '../../domain/route.ts';
import { type ResolvedBench, resolveBench } from '../models/routing/bench.ts';
import { createRouter, type Router } from '../models/routing/router.ts';
import { withCustomModels } from './custom-models.ts';
import type { BenchOptions, LaunchOptions } from './options.ts';

const LONGEST_LABEL = 64;

export function routerFor({ gateway, validateModel, maxCost, customModels }: LaunchOptions, config: Config): Router {
  return withCustomModels(createRouter({ config, gateway, validate: validateModel, maxCost }), customModels);
}

export async function chooseBench(
  { models, council }: BenchOptions,
  router: Router,
  config: Config,
): Promise<ResolvedBench> {
  if (models !== undefined && council !== undefined) {
    throw badArgs(phrase`Both ${option('models')} and ${option('council')} were given.`, 'Pass one of them.');
  }
  if (council !== undefined) return resolveBench(council, router, config);
  const members = (models ?? []).map((model) => model.trim()).filter(Boolean);
  if (members.length > 0) return { members, dropped: [] };
  throw badArgs(
    'No models were named.',
    phrase`Pass ${option('models', 'gemini,gpt,opus')}, or a bench as in ${option('council', 'budget')}.`,
  );
}

/** The name under which the spend rows are grouped. */
export function benchLabel({ council, councilName }: BenchOptions): string | undefined {
  const label =
    council ??
    councilName
      ?.replace(/\p{Cc}/gu, '')
      .trim()
      .slice(0, LONGEST_LABEL);
  return label || undefined;
}

export async function fallbacksOf(
  route: Route,
  router: Router,
  options: LaunchOptions,
  config: Config,
): Promise<Route[]> {
  return (options.fallback ?? config.fallbacks?.enabled) ? router.fallbacks(route) : [];
}
