import type { Tokens } from '../../domain/documents/spend/usage.ts';
import { paragraphs } from '../../domain/text/plain.ts';
import type { ScriptedReply, ScriptedRequest } from '../script.ts';

/** A scripted reply with its defaults filled in. */
export interface Answer extends Pick<ScriptedReply, 'reasoning' | 'signature' | 'cost' | 'upstreamCost'> {
  model: string;
  pieces: string[];
  toolCalls: { id: string; name: string; json: string }[];
  tokens: Tokens | null;
  finish: NonNullable<ScriptedReply['finish']>;
}

/** The data of one server-sent event. Its `type`, if it has one, also names the event. */
export type WireEvent = Record<string, unknown> | '[DONE]';

export interface Format {
  read(body: Record<string, unknown>): Pick<ScriptedRequest, 'prompt' | 'toolResults' | 'tools' | 'maxOutputTokens'>;
  output(answer: Answer): WireEvent[];
  ending(answer: Answer): WireEvent[];
  /** Serves as an HTTP body and as an event. */
  error(status: number, message: string): Record<string, unknown>;
}

export type Content = string | { text?: string }[] | null | undefined;

export function contentText(content: Content): string {
  return typeof content === 'string' ? content : paragraphs(...(content ?? []).map((block) => block.text));
}

export function promptTokens(tokens: Tokens): number {
  return tokens.input + tokens.cacheRead + tokens.cacheWrite;
}
