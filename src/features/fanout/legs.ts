// From the models that a fanout names to the plans of its legs.
import type { Config } from '../../domain/config/config.ts';
import { AmicusError, badArgs } from '../../domain/errors.ts';
import type { LegPlan } from '../../domain/leg/plan.ts';
import type { Route } from '../../domain/route.ts';
import { setting } from '../../store/settings.ts';
import { fallbacksOf } from '../launch/bench.ts';
import type { FanoutOptions } from '../launch/options.ts';
import type { Router } from '../models/routing/router.ts';

export type RoutedLeg = Pick<LegPlan, 'route' | 'fallbacks' | 'unroutable'>;

/** A leg before it has a place in a wave. */
export type LegDraft = RoutedLeg & Pick<LegPlan, 'messages' | 'mode' | 'thinking' | 'toolbox' | 'retryOf'>;

export interface WantedModel {
  modelInput: string;
  /** What an earlier leg resolved it to. */
  model?: string;
}

function nowhere(modelInput: string): Route {
  const limits = { price: null, contextTokens: null, maxOutputTokens: null };
  return { model: modelInput, modelInput, gateway: 'direct', provider: '', wireModel: '', baseURL: '', ...limits };
}

/** A model that cannot be routed fails alone. When none can be, nothing is launched. */
export async function routeLegs(
  wanted: readonly WantedModel[],
  router: Router,
  options: FanoutOptions,
  config: Config,
): Promise<RoutedLeg[]> {
  const most = setting('FANOUT_MAX_LEGS');
  if (wanted.length > most) {
    throw badArgs(
      `A fanout has at most ${most} legs, and this one has ${wanted.length}.`,
      'Name fewer models, or raise AMICUS_FANOUT_MAX_LEGS.',
    );
  }
  const errors: AmicusError[] = [];
  const routeOne = async ({ modelInput, model }: WantedModel): Promise<RoutedLeg> => {
    try {
      const route = { ...(await router.route(model ?? modelInput, { inherited: model !== undefined })), modelInput };
      return { route, fallbacks: await fallbacksOf(route, router, options, config) };
    } catch (error) {
      if (!(error instanceof AmicusError)) throw error;
      errors.push(error);
      const unroutable = { class: 'other', message: error.message, remedy: error.hint ?? undefined } as const;
      return { route: nowhere(modelInput), fallbacks: [], unroutable };
    }
  };
  const legs = await Promise.all(wanted.map(routeOne));
  if (errors.length === legs.length) throw errors[0];
  return legs;
}
