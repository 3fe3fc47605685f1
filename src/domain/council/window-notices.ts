import { bytesOf } from '../prompts/fit.ts';
import { reviewPrompt } from '../prompts/review.ts';
import type { Route } from '../route.ts';
import { CHARS_PER_TOKEN } from '../usage.ts';
import { type CouncilPlan, settingOf } from './plan.ts';

/** A window that the prompt all but fills has no room for a review. */
const LEAST_REPLY_TOKENS = 500;

const tokens = (count: number): string => `${count.toLocaleString('en-US')} tokens`;

/** Warns of each model whose known context window is too small for the briefing. */
export function windowNotices(plan: CouncilPlan): string[] {
  const routes = plan.bench.map(({ route }) => route);
  if (![...routes, plan.chair].some((route) => route?.contextTokens)) return [];
  const material = (plan.parts ?? [plan]).reduce(
    (longest, part) => (part.material.length > longest.length ? part.material : longest),
    '',
  );
  const prompt = reviewPrompt({ role: 'seat', lens: null }, { ...settingOf(plan), material });
  const promptTokens = Math.ceil(bytesOf(prompt) / CHARS_PER_TOKEN);
  const warning = (route: Route | null, effect: string): string[] =>
    route?.contextTokens && promptTokens + LEAST_REPLY_TOKENS > route.contextTokens
      ? [
          `The briefing is about ${tokens(promptTokens)}, which does not fit the context window of ${route.modelInput} (${tokens(route.contextTokens)}). ${effect} Send less material, or choose a model with a longer window.`,
        ]
      : [];
  return [
    ...new Set(routes.flatMap((route) => warning(route, 'That seat is likely to be lost.'))),
    ...warning(plan.chair, 'The chair will see only part of it.'),
  ];
}
