// Turns a call's cache plan into what the wire formats send: marks on text blocks, and a key for routing.
import type { CachePlan } from '../../domain/leg/call.ts';
import { textsOf } from '../../domain/leg/history.ts';
import { cacheMarkOf } from '../../domain/models/caching.ts';
import type { CacheMark } from '../../domain/models/descriptors.ts';
import type { Call } from './call.ts';

export interface TextBlock {
  text: string;
  /** The cached prefix ends with this block. */
  mark?: CacheMark;
}

function planOf({ request, settings }: Call): CachePlan | undefined {
  return settings.cacheHints ? request.cache : undefined;
}

/** The mark for the end of a message. OpenAI finds the end of a conversation by itself. */
export function turnMark(call: Call, index: number): CacheMark | undefined {
  const isMarked = planOf(call)?.turnEnds.includes(index) && cacheMarkOf(call.request.route) === 'cache_control';
  return isMarked ? 'cache_control' : undefined;
}

/** The text of the user's message at `index`, split where the common prefix ends if that is to be marked. */
export function textBlocks(call: Call, index: number, text: string): TextBlock[] {
  const mark = cacheMarkOf(call.request.route);
  const prefixChars = (mark && index === 0 && planOf(call)?.prefixChars) || 0;
  const rest = { text: text.slice(prefixChars), mark: turnMark(call, index) };
  return prefixChars > 0 ? [{ text: text.slice(0, prefixChars), mark }, rest] : [rest];
}

/** From GPT-5.6 on, OpenAI charges for writing each whole prompt to its cache, unless told to keep to the marks. */
export function breakpointOptions(call: Call): { mode: 'explicit' } | undefined {
  const isOneTurn = planOf(call)?.turnEnds.length === 0;
  return isOneTurn && cacheMarkOf(call.request.route) === 'prompt_cache_breakpoint' ? { mode: 'explicit' } : undefined;
}

/** The same for all calls that share a prefix, so that the provider sends them to the machine that has it. */
export function cacheKey(call: Call): string | undefined {
  const plan = planOf(call);
  if (!plan || (plan.prefixChars === 0 && plan.turnEnds.length === 0)) return undefined;
  const { messages } = call.request;
  const opening = textsOf(messages.slice(0, messages.findIndex(({ role }) => role === 'user') + 1)).join('');
  const shared = opening.slice(0, plan.prefixChars || undefined);
  // It is slow to load, and most calls need no key.
  const { createHash } = process.getBuiltinModule('node:crypto');
  return createHash('sha256').update(shared).digest('hex').slice(0, 32);
}
