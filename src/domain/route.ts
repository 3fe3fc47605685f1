export const GATEWAY_CHOICES = ['auto', 'direct', 'openrouter'] as const;
export type GatewayChoice = (typeof GATEWAY_CHOICES)[number];

/** US dollars per token. */
export interface Price {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  reasoning?: number;
  /** The rates for the whole call once its prompt is longer than `aboveTokens`. */
  longContext?: Omit<Price, 'longContext'> & { aboveTokens: number };
  /** Set when the model has no listed price, and is counted at that of the model named here. */
  borrowedFrom?: string;
}

/** Where a model's calls go. It is stored with the run, so it never holds a key. */
export interface Route {
  /** The resolved id, such as `openai/gpt-5.6-terra` or `openrouter/qwen/qwen3.7-max`. */
  model: string;
  /** What the user typed. */
  modelInput: string;
  gateway: 'direct' | 'openrouter' | 'local' | 'agent';
  /** A hosted provider, a local provider's id, or an agent's id. */
  provider: string;
  /** The model's name in the request. For an agent, empty means its own default. */
  wireModel: string;
  /** Empty for an agent. */
  baseURL: string;
  /** The preset of a provider that the user added, or `generic`. */
  flavor?: string;
  /** The most calls that config.json lets this provider have at once. */
  concurrency?: number;
  /** Null when unknown. */
  price: Price | null;
  contextTokens: number | null;
  maxOutputTokens: number | null;
}

export interface AgentCommand {
  command: string;
  args?: string[];
  env?: Record<string, string>;
}

/** What a call needs beside its route. It is looked up at dispatch and never stored. */
export interface Credentials {
  apiKey?: string;
  /** Lower-case names. They win over the header that carries `apiKey`. */
  headers?: Record<string, string>;
  query?: Record<string, string>;
  /** What must not show in an error, beside `apiKey`. */
  secrets?: string[];
  /** Run on the main thread, which sends on what it prints as a bearer token. */
  tokenCommand?: string;
  agent?: AgentCommand;
}
