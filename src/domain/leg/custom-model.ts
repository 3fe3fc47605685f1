// A model that a program supplies to the library as a function.

import type { LegRole, Thinking } from './call.ts';

/** A custom model's id is this and its name. It has no slash, so that no router can take it for a vendor's model. */
export const CUSTOM_PREFIX = 'custom:';

/** One call to a custom model. */
export interface ModelRequest {
  /** What the model is asked to be, such as `seat` (a reviewer), `judge` or `chair`. */
  role: LegRole;
  /** The conversation so far. In a council it is one user message. */
  messages: { role: 'system' | 'user' | 'assistant'; content: string }[];
  /** The most tokens to generate, reasoning included. A cost ceiling holds only if the model keeps to this. */
  maxOutputTokens: number;
  /** The `thinking` option of the run. */
  thinking?: Thinking;
  /** Aborted when the run is stopped or the call's time is up. */
  signal: AbortSignal;
}

export interface ModelReply {
  text: string;
  /** The tokens that the call used. With the model's `price`, they give its cost. */
  usage?: { inputTokens?: number; outputTokens?: number };
  /** What the call cost in US dollars, if the model knows. */
  cost?: number;
  /** The reply stopped at `maxOutputTokens`. */
  truncated?: boolean;
}

/** Gives the reply whole, or as a stream of text. An error with a `status` of 429 or 5xx is retried. */
export type ModelFunction = (
  request: ModelRequest,
) => string | ModelReply | AsyncIterable<string> | Promise<string | ModelReply | AsyncIterable<string>>;

export interface PricedModel {
  generate: ModelFunction;
  /** US dollars per token. A model with no price is outside the estimate and any ceiling. */
  price?: { input: number; output: number };
}

export type CustomModel = ModelFunction | PricedModel;

export type CustomModels = Record<string, CustomModel>;

export function asPricedModel(model: CustomModel): PricedModel {
  return typeof model === 'function' ? { generate: model } : model;
}
