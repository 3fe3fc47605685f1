import type { Note } from '../../domain/documents/note.ts';
import type { RunEvent } from '../../domain/documents/runs/event.ts';
import type { FileCoverage } from '../../domain/documents/scoring/coverage.ts';
import type { FailOn } from '../../domain/documents/scoring/gate.ts';
import type { Thinking } from '../../domain/leg/call.ts';
import type { Client, SummaryLength } from '../../domain/leg/session-choices.ts';
import type { AgentMode } from '../../domain/leg/tools.ts';
import type { GatewayChoice } from '../../domain/route.ts';

export interface StartedRun {
  id: string;
  type: 'run' | 'wave' | 'council-run';
  project: string;
  /** The directory that holds events.jsonl. */
  dir: string;
  /** A fanout's legs. */
  taskIds?: string[];
}

/** How a caller follows and stops a run. */
export interface RunControls {
  /** Aborts the run. The reason `'SIGINT'` gives exit code 130, any other 143. */
  signal?: AbortSignal;
  /** Called once the pre-flight checks have passed and the run can be found by its id. */
  onStarted?(run: StartedRun): void;
  /** Called with each line of events.jsonl. */
  onEvent?(event: RunEvent): void;
  /** Called with each line that the user should see at once. */
  onNotice?(text: string): void;
}

export interface LaunchOptions extends RunControls {
  /** Defaults to AMICUS_PROJECT_DIR, else the working directory. */
  project?: string;
  prompt?: string;
  /** `-` is standard input. */
  promptFile?: string;
  template?: string;
  artifact?: string;
  vars?: Record<string, string>;
  pack?: string;
  gateway?: GatewayChoice;
  /** False skips the check against the model catalog. */
  validateModel?: boolean;
  /** A hard ceiling, in US dollars. */
  maxCost?: number;
  /** False lifts the checks on price before the launch, but not the ceiling. */
  costGate?: boolean;
  /** For each leg. */
  timeoutMinutes?: number;
  fallback?: boolean;
  tag?: string;
}

/** What a session or a fanout leg is given beside its prompt. */
export interface SessionOptions {
  agent?: AgentMode;
  thinking?: Thinking;
  summaryLength?: SummaryLength;
  /** False leaves out the calling conversation. */
  includeContext?: boolean;
  sessionId?: string;
  sessionDir?: string;
  client?: Client;
  coworkProcess?: string;
  contextTurns?: number;
  contextSince?: string;
  contextMaxTokens?: number;
  /** Each as `name=url` or `name=command`. */
  mcp?: string[];
  mcpConfig?: string;
  /** False leaves out the caller's MCP servers. */
  inheritMcp?: boolean;
  excludeMcp?: string[];
}

export interface BenchOptions {
  models?: string[];
  /** A saved or built-in bench, in place of `models`. */
  council?: string;
  /** Labels the spend rows when `council` is not given. */
  councilName?: string;
  /** A shell command to run once the result is on disk. */
  onComplete?: string;
}

export interface FanoutOptions extends LaunchOptions, SessionOptions, BenchOptions {
  waveId?: string;
  /** A finished wave whose failed legs run again. */
  retryFailed?: string;
}

export interface CouncilOptions extends LaunchOptions, BenchOptions {
  runId?: string;
  outDir?: string;
  chair?: string;
  critic?: string;
  lenses?: string[];
  debate?: boolean;
  claudeReviewFile?: string;
  /** Any of `read`, `grep` and `glob`. */
  tools?: string[];
  failOn?: FailOn;
  /** For the whole run. */
  deadlineMinutes?: number;
}

/** What a first run and a resumed one both take. */
export type ExecutionOptions = RunControls & Pick<CouncilOptions, 'deadlineMinutes' | 'onComplete'>;

/** What the operations built on a council, such as review and demo, add to it. */
export interface CouncilExtras {
  /** Notes that the run starts with. */
  notes?: Note[];
  materialTruncated?: boolean;
  /** What became of each file of a review. */
  coverage?: FileCoverage[];
  /** Seats on a scripted provider: no config, key or catalog is read, and no ledger is written. */
  scripted?: { providerId: string; baseURL: string };
}
