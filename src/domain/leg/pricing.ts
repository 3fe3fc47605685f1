// What a call may cost before it is made, and what it did cost afterwards.
import type { Usage } from '../documents/spend/usage.ts';
import { billedPrice } from '../models/caching.ts';
import type { Price, Route } from '../route.ts';
import {
  CHARS_PER_TOKEN,
  cacheSaving,
  isFree,
  NO_TOKENS,
  priceTokens,
  ratesFor,
  UNKNOWN_COST,
  ZERO_COST,
} from '../usage.ts';
import type { CallOutcome } from './call.ts';
import { charsOf, textsOf } from './history.ts';
import type { LegState } from './state.ts';

const REQUEST_OVERHEAD_TOKENS = 64;
const MESSAGE_OVERHEAD_TOKENS = 16;
/** Providers add instructions of their own to a request with tools. */
const TOOL_OVERHEAD_TOKENS = 600;
/** Denser than an estimate assumes, so that a cap errs on the side of fitting. */
const DENSE_CHARS_PER_TOKEN = 3;
const LEAST_OUTPUT_TOKENS = 1024;
const USUAL_OUTPUT_TOKENS = 4000;

/** A third of a token for each letter or space, and more for digits, signs and other scripts, which split finer. */
function mostTokensIn(text: string): number {
  let thirds = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    const isLetter = (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;
    thirds += isLetter || code === 0x20 ? 1 : code < 0x800 ? 3 : 6;
  }
  return Math.ceil(thirds / 3);
}

export function mostPromptTokens({ messages, tools, responseSchema }: LegState): number {
  const texts = [...textsOf(messages), JSON.stringify([tools, responseSchema])];
  const overhead = REQUEST_OVERHEAD_TOKENS + (tools.length > 0 ? TOOL_OVERHEAD_TOKENS : 0);
  return texts.reduce((sum, text) => sum + mostTokensIn(text) + MESSAGE_OVERHEAD_TOKENS, overhead);
}

/** The output cap before the ceiling has its say. Some servers refuse a cap that overruns their window. */
export function wantedOutputTokens({ plan, route, loweredCap, messages, tools }: LegState): number {
  const toolTokens = tools.length > 0 ? TOOL_OVERHEAD_TOKENS + JSON.stringify(tools).length / DENSE_CHARS_PER_TOKEN : 0;
  const promptTokens = charsOf(messages) / DENSE_CHARS_PER_TOKEN + toolTokens;
  const room = Math.max(LEAST_OUTPUT_TOKENS, Math.floor((route.contextTokens ?? Infinity) - promptTokens));
  return Math.min(plan.limits.outputBudget, route.maxOutputTokens ?? Infinity, loweredCap ?? Infinity, room);
}

/** Null when no price is known. */
export function estimateCall(price: Price | null, promptChars: number): number | null {
  const input = Math.ceil(promptChars / CHARS_PER_TOKEN);
  return price && priceTokens({ ...NO_TOKENS, input, output: USUAL_OUTPUT_TOKENS }, price);
}

export interface WorstCase {
  promptUsd: number;
  usdPerOutputToken: number;
}

export function worstCase(price: Price, promptTokens: number): WorstCase {
  const { input, output, cacheWrite = 0, reasoning = 0 } = ratesFor(price, promptTokens);
  return { promptUsd: promptTokens * Math.max(input, cacheWrite), usdPerOutputToken: Math.max(output, reasoning) };
}

/** The ceiling, in whole cents, under which a call's `share` of the unspent money pays for all of `tokens`. */
export function ceilingFor(call: WorstCase, tokens: number, share: number, spentUsd: number): number {
  return Math.ceil(100 * (spentUsd + (call.promptUsd + tokens * call.usdPerOutputToken) / share)) / 100;
}

export function usageOf(route: Route, call: Pick<CallOutcome, 'billable' | 'tokens' | 'reportedCost'>): Usage {
  const tokens = call.tokens ?? NO_TOKENS;
  const { reportedCost } = call;
  const price = billedPrice(route);
  const cacheSaved = price ? cacheSaving(tokens, price) : 0;
  const saving = cacheSaved !== 0 && { cacheSaved };
  if (reportedCost !== null && reportedCost > 0)
    return { tokens, cost: { ...ZERO_COST, amount: reportedCost, ...saving } };
  if (!call.billable || isFree(price)) return { tokens, cost: ZERO_COST };
  if (!price || !call.tokens) return { tokens, cost: UNKNOWN_COST };
  return { tokens, cost: { amount: priceTokens(tokens, price), currency: 'USD', source: 'estimated', ...saving } };
}
