import type { Config } from '../../domain/config/config.ts';
import { AmicusError } from '../../domain/errors.ts';
import { CEILING_MARGIN, ceilingText } from '../../domain/leg/ceiling-needed.ts';
import { RAISE_MONTHLY_BUDGET } from '../../domain/leg/ending.ts';
import { estimateCall } from '../../domain/leg/pricing.ts';
import { option } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';
import type { Route } from '../../domain/route.ts';
import { formatDollars } from '../../domain/text/format.ts';
import { isFree } from '../../domain/usage.ts';
import { isOverCap, perMtok, priceCapPerMtok } from '../models/prices.ts';
import { monthlyBudgetStatus } from '../spend/monthly.ts';
import { ceilingOf } from './limits.ts';
import type { LaunchOptions } from './options.ts';

export function checkPriceCap(routes: readonly Route[], config: Config): void {
  const dear = routes.find((route) => isOverCap(route.price, config));
  if (!dear?.price) return;
  const rate = perMtok(Math.max(dear.price.input, dear.price.output));
  throw new AmicusError(
    'BUDGET_EXCEEDED',
    `${dear.model} costs $${rate} per million tokens, which is over the limit of $${priceCapPerMtok(config)}.`,
    phrase`Choose a cheaper model, raise maxCostPerMtok in config.json, or pass ${option('costGate', false)}.`,
  );
}

/** Free models go on working when the month's money is gone. */
export function checkMonthlyBudget(routes: readonly Route[], config: Config): void {
  const paid = routes.filter(({ price, gateway }) => gateway !== 'agent' && !isFree(price));
  const budget = paid.length > 0 ? monthlyBudgetStatus(config) : undefined;
  if (!budget || budget.left > 0) return;
  throw new AmicusError(
    'BUDGET_EXCEEDED',
    `The monthly budget of ${formatDollars(budget.limit)} is used up for ${budget.month}.`,
    `${RAISE_MONTHLY_BUDGET}, or choose free models. amicus spend shows where the money went.`,
  );
}

export function unpricedNotices(routes: readonly Route[]): string[] {
  const models = new Set(routes.flatMap((route) => (route.price ? [] : route.model)));
  return [...models].map((model) => `${model} has no known price, so it is outside the estimate and any ceiling.`);
}

/** The checks on price before a session or a fanout starts. Returns notices. */
export function guardPrices(
  routes: readonly Route[],
  promptChars: number,
  options: Pick<LaunchOptions, 'costGate' | 'maxCost'>,
  config: Config,
): string[] {
  checkMonthlyBudget(routes, config);
  if (options.costGate === false) return unpricedNotices(routes);
  checkPriceCap(routes, config);
  const maxCost = ceilingOf(options, config);
  const estimate = routes.reduce((sum, route) => sum + (estimateCall(route.price, promptChars) ?? 0), 0);
  if (maxCost !== null && estimate > maxCost) {
    const higher = option('maxCost', ceilingText(CEILING_MARGIN * estimate));
    throw new AmicusError(
      'BUDGET_EXCEEDED',
      `The estimated cost, ${formatDollars(estimate)}, is over the ceiling of ${formatDollars(maxCost)}.`,
      phrase`Raise the ceiling with ${higher}, choose fewer or cheaper models, or pass ${option('costGate', false)} to start anyway under the ceiling.`,
    );
  }
  return unpricedNotices(routes);
}
