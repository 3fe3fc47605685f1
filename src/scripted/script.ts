import type { Tokens } from '../domain/documents/spend/usage.ts';
import type { LegRole } from '../domain/leg/call.ts';

/** `chat` is Chat Completions, which local servers and DeepSeek speak; `responses` is OpenAI's newer API. */
export type WireFormat = 'chat' | 'openrouter' | 'responses' | 'anthropic' | 'google';

export interface ScriptedRequest {
  format: WireFormat;
  model: string;
  /** Only local providers are told the leg and its role. */
  legId?: string;
  role?: LegRole;
  /** The text of every system, user and assistant message. */
  prompt: string;
  /** The text of each tool result in the conversation, oldest first. */
  toolResults: string[];
  /** The names of the tools on offer. */
  tools: string[];
  maxOutputTokens?: number;
  headers: Record<string, string | string[] | undefined>;
  body: Record<string, unknown>;
  /** The reply is over, or the client hung up. */
  closed: boolean;
}

export interface ScriptedReply {
  text?: string;
  reasoning?: string;
  /** Sent with the reasoning, in the way that the format signs it. */
  signature?: string;
  /** A string `input` is sent as it is, so that it can be broken JSON. */
  toolCalls?: { name: string; input: unknown; id?: string }[];
  /** Disjoint counts. The default is one token for four characters; null sends no usage. */
  usage?: Partial<Tokens> | null;
  /** The charge that the provider reports, in US dollars. */
  cost?: number;
  /** Marks an OpenRouter call as made with the user's own key, for which the vendor charged this much. */
  upstreamCost?: number;
  finish?: 'stop' | 'length' | 'refusal';
  /** The wait before the response starts. */
  delayMs?: number;
  chunkDelayMs?: number;
  /** How many pieces the text comes in. */
  chunks?: number;
  /**
   * What follows the output, in place of a finish reason: silence, keep-alive comments for ever, a reset connection,
   * a clean close, or an `overloaded` error event.
   */
  end?: 'hang' | 'keep-alive' | 'drop' | 'close' | 'error';
  /** An HTTP error, with a body in the format's shape unless `body` is given. */
  status?: number;
  headers?: Record<string, string>;
  /** The whole response: a string as it is, anything else as JSON. */
  body?: unknown;
}

export type Script = (request: ScriptedRequest) => ScriptedReply | Promise<ScriptedReply>;
