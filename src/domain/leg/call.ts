import type { Tokens } from '../documents/spend/usage.ts';
import type { ExcludeGlobs } from '../material/globs.ts';
import type { Route } from '../route.ts';
import type { Message, ReplyPart } from './message.ts';
import type { AgentMode, ToolDefinition } from './tools.ts';

export const THINKING_LEVELS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh'] as const;
export type Thinking = (typeof THINKING_LEVELS)[number];

export type LegRole =
  'solo' | 'leg' | 'seat' | 'critic' | 'lens' | 'judge' | 'repair' | 'rebuttal' | 'revote' | 'chair' | 'prover';

/** The parts of a request that an earlier call has cached, or that a later one is likely to read. */
export interface CachePlan {
  /** How much of the first message other legs of this model begin with. Zero for none. */
  prefixChars: number;
  /** In a conversation, the indexes of the messages at which the last request ended and at which this one does. */
  turnEnds: number[];
}

/** One request to one model. */
export interface CallRequest {
  legId: string;
  role: LegRole;
  route: Route;
  messages: Message[];
  /** Bounds text and reasoning together: the budget reserves no more than this. */
  maxOutputTokens: number;
  thinking?: Thinking;
  tools?: ToolDefinition[];
  /** A JSON Schema for the reply. Only local servers are asked to keep to it. */
  responseSchema?: Record<string, unknown>;
  cache?: CachePlan;
  /** Where an agent seat works, and what it may do there. */
  project: string;
  mode: AgentMode;
  /** The directory that the leg's tools read. It is not the project when a commit is under review. */
  readFrom?: string;
  /** What is under review, when that is not the working tree. An agent's copy is made from it. */
  reviewed?: 'index' | { revision: string };
  /** What is left out of that copy. */
  excluded?: ExcludeGlobs;
}

export type FailureClass =
  | 'rate-limit'
  | 'overload'
  | 'server'
  /** Refused, dropped, or closed with no finish reason. */
  | 'connection'
  | 'auth'
  | 'billing'
  /** The output cap is more than the credit left would pay for. */
  | 'output-cap'
  | 'context'
  | 'refusal'
  | 'no-text'
  | 'tools-rejected'
  | 'format-rejected'
  /** amicus closed the connection. */
  | 'cut'
  /** An agent changed a file without asking. A second try would do the same. */
  | 'unasked-write'
  /** The worker thread died. */
  | 'crashed'
  | 'other';

export interface Failure {
  class: FailureClass;
  /** One line that names the provider and the cause. It holds no key. */
  message: string;
  remedy?: string;
  status?: number;
  retryAfterMs?: number;
  /** For `output-cap`: the cap that the provider says would pass. */
  affordableTokens?: number;
}

export interface CallOutcome {
  /** What arrived. Beside a failure it is partial, and never an answer. */
  parts: ReplyPart[];
  failure: Failure | null;
  /** The reply ended at the output cap. */
  truncated: boolean;
  /** False only when the call certainly cost nothing: a refused connection or an HTTP rejection. */
  billable: boolean;
  /** Null when the provider sent no usage. */
  tokens: Tokens | null;
  reportedCost: number | null;
  ttftMs: number | null;
  notices: string[];
}

export interface OutputDelta {
  kind: 'text' | 'reasoning' | 'tool';
  /** For `tool`, the tool's name. */
  text: string;
}

export interface CallControls {
  signal: AbortSignal;
  onOutput(delta: OutputDelta): void;
}

/** The provider has no room for the call just now. */
export const REFUSALS: readonly FailureClass[] = ['rate-limit', 'overload'];
