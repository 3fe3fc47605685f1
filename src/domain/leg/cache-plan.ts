// What a call asks its provider to cache. A write can cost a quarter more, so it is asked for only where a read is likely.
import { prefixLength } from '../prompts/prefix.ts';
import { CHARS_PER_TOKEN } from '../usage.ts';
import type { CachePlan } from './call.ts';
import { asksToFold, charsOf } from './history.ts';
import type { Message } from './message.ts';
import type { LegPlan } from './plan.ts';
import type { ToolDefinition } from './tools.ts';

/** Vendors cache nothing under about 1,024 tokens. */
export const LEAST_CACHED_CHARS = 1024 * CHARS_PER_TOKEN;

/** Undefined for a request that is too short to be cached. */
export function cachePlanOf(
  { role, foldPrompt, sharesPrefix }: Pick<LegPlan, 'role' | 'foldPrompt' | 'sharesPrefix'>,
  messages: readonly Message[],
  tools: readonly ToolDefinition[],
): CachePlan | undefined {
  if (charsOf(messages) + JSON.stringify(tools).length < LEAST_CACHED_CHARS) return undefined;
  const [first] = messages;
  const prefixChars = sharesPrefix && first?.role === 'user' ? prefixLength(first.text) : 0;
  // A session is expected to go on. Any other leg often answers at once, so it first has to show that it uses tools.
  const isSession = foldPrompt !== undefined || (role === 'solo' && tools.length > 0);
  const lastReply = messages.findLastIndex((message) => message.role === 'assistant');
  const read = lastReply > 0 ? [lastReply - 1] : [];
  const written = (isSession || lastReply > 0) && !asksToFold(messages.at(-1)) ? [messages.length - 1] : [];
  return { prefixChars: prefixChars < LEAST_CACHED_CHARS ? 0 : prefixChars, turnEnds: [...read, ...written] };
}
