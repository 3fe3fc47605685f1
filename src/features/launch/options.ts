import type { CouncilPlan, PartPlan } from '../../domain/council/plan.ts';
import type { Note } from '../../domain/documents/note.ts';
import type { RunEvent } from '../../domain/documents/runs/event.ts';
import type { FileCoverage } from '../../domain/documents/scoring/coverage.ts';
import type { CustomModels } from '../../domain/leg/custom-model.ts';
import type { FlaglessFace } from '../../domain/options/advice.ts';
import type { OptionsOf } from '../../domain/options/options.ts';
import type { MemoryStore } from '../memory/memory-store.ts';
import type { ResolvedBench } from '../models/routing/bench.ts';

export interface StartedRun {
  id: string;
  type: 'run' | 'wave' | 'council-run';
  project: string;
  /** The directory that holds events.jsonl. */
  dir: string;
  /** A fanout's legs. */
  taskIds?: string[];
}

/** What a caller passes beside options: the ways to follow and stop a run, and its own models. */
export interface RunControls {
  /** Aborts the run. The reason `'SIGINT'` gives exit code 130, any other 143. */
  signal?: AbortSignal;
  /** Called once the pre-flight checks have passed and the run can be found by its id. */
  onStarted?(run: StartedRun): void;
  /** Called with each line of events.jsonl. */
  onEvent?(event: RunEvent): void;
  /** Called with each line that the user should see at once. */
  onNotice?(text: string): void;
  /** Models of your own, each under the name by which `models`, `chair` and `critic` refer to it. */
  customModels?: CustomModels;
  /** Set by a face that has no flags, so that the run's advice names options as that face does. */
  face?: FlaglessFace;
}

// The fields of these types are the entries of domain/options/table.ts.

export interface CouncilOptions extends OptionsOf<'council'>, RunControls {}

export interface FanoutOptions extends OptionsOf<'fanout'>, RunControls {}

/** What every new run takes. */
export type LaunchOptions = OptionsOf<'council' | 'fanout' | 'start'> & RunControls;

/** What a session and a fanout both take. */
export type SessionOptions = OptionsOf<'fanout' | 'start'>;

/** What a council and a fanout both take. */
export type BenchOptions = OptionsOf<'council' | 'fanout'>;

/** What a first run and a resumed one both take. */
export type ExecutionOptions = RunControls & Pick<CouncilOptions, 'deadlineMinutes' | 'onComplete'>;

export interface Seating extends Pick<CouncilPlan, 'bench' | 'chair'>, Pick<ResolvedBench, 'dropped'> {
  notices: string[];
}

/** Splits the material into briefings of at most `briefingBytes`. Undefined if it fits one. */
export type Splitter = (terms: {
  briefingBytes: number;
  /** Whether a test goes with its source, and not after all the source. */
  pairsTests: boolean;
}) => { overview: string; parts: PartPlan[] } | undefined;

export interface PartsQuestion {
  parts: number;
  /** How many are reviewed if the answer is no. */
  unasked: number;
  estimateUsd: number | null;
}

/** What the operations built on a council, such as review and demo, add to it. */
export interface CouncilExtras {
  /** Notes that the run starts with. */
  notes?: Note[];
  materialTruncated?: boolean;
  /** What became of each file of a review. */
  coverage?: FileCoverage[];
  recall?: CouncilPlan['recall'];
  /** Where a review's memory goes, if not among the user's files. */
  memoryStore?: MemoryStore;
  /** The bench, when it has been seated already. */
  seating?: Seating;
  toolsRead?: CouncilPlan['toolsRead'];
  excluded?: CouncilPlan['excluded'];
  reviewedCode?: CouncilPlan['reviewedCode'];
  /** Has issues proved, which needs `reviewedCode`. */
  proof?: CouncilPlan['proof'];
  split?: Splitter;
  /** The user's own size cap or ceiling, which lets more parts run. One from the repository does not count. */
  userLimit?: 'size' | 'cost';
  /** Asks whether to review more parts than run unasked. */
  askForAllParts?(question: PartsQuestion): Promise<boolean>;
  /** Defaults to the briefing's first line. */
  title?: string;
  /** Seats on a scripted provider: no config, key or catalog is read, and no ledger is written. */
  scripted?: { providerId: string; baseURL: string };
}
