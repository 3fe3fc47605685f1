import type { CallRequest, Thinking } from '../../domain/leg/call.ts';
import type { CapField } from '../../domain/models/descriptors.ts';
import type { Credentials } from '../../domain/route.ts';
import type { Reply } from './reply.ts';

/** The parts of a request that some models reject, and that a call can do without. */
export interface Settings {
  thinking: Thinking | undefined;
  /** Asks for the reasoning to be streamed, so that a long think is not taken for silence. */
  streamReasoning: boolean;
  stream: boolean;
  streamOptions: boolean;
  replySchema: boolean;
  /** Marks, keys and options for the provider's prompt cache. */
  cacheHints: boolean;
  capField: CapField;
  /** The output cap that is sent: the request's, unless the server takes less. */
  cap: number;
}

export interface Call {
  request: CallRequest;
  settings: Settings;
  credentials: Credentials;
  signal: AbortSignal;
  reply: Reply;
}

/** Sends a call in one wire format and writes what comes back to `call.reply`. It throws what went wrong. */
export type Wire = (call: Call) => Promise<void>;

const THINKING_TOKENS = { none: 0, minimal: 1024, low: 2048, medium: 8192, high: 16_384, xhigh: 24_576 };

/** For the models that take a number of tokens. It leaves a quarter of the output cap for the answer. */
export function thinkingBudget(thinking: Thinking, maxOutputTokens: number): number {
  return Math.min(THINKING_TOKENS[thinking], Math.floor(maxOutputTokens * 0.75));
}

export function thinkingNotice({ route, thinking }: CallRequest, used?: Thinking): string {
  return `${route.model} does not take --thinking ${thinking}, so it thinks ${used ? `at ${used}` : 'as it does by default'}.`;
}
