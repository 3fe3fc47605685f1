import type { RunHistory } from '../council/history.ts';
import type { Repair } from '../council/repair.ts';
import type { StageName } from '../council/stage-table.ts';
import type { StageRecord } from '../documents/council/council-run.ts';
import type { RunStop } from '../leg/plan.ts';
import type { ProofPlan } from '../proof/attempts.ts';
import type { StageLog, WavePlan, WaveResult } from './plan.ts';

export type StageStatus = Exclude<StageRecord['status'], 'running'>;

/** Text or a JSON document by file name, for the run directory. Null removes the file. */
export type RunFiles = Record<string, string | object | null>;

export interface StageConclusion<State> {
  status: StageStatus;
  state: State;
  files: RunFiles;
}

/** The waves that the chair chart may launch. */
export interface ChairPlan {
  firstTry: WavePlan;
  /** Undefined if a second try could only fail as the first did. */
  secondTry(first: WaveResult): WavePlan | undefined;
  deputy(): WavePlan | undefined;
  hasVerdict(reply: string): boolean;
  /** Asks the model of the wave `served` for the line that its synthesis lacks. */
  verdictLine(served: WavePlan, synthesis: string): WavePlan;
}

/** What one stage does, as pure functions of the replies so far. The stage machine carries it out. */
export interface StagePlan<State> {
  name: StageName;
  /** Set when it runs for one part of a large change. */
  part?: number;
  /** Written before any call. */
  files: RunFiles;
  /** Launched together as the stage begins. */
  waves: WavePlan[];
  chair?: ChairPlan;
  /** Each is carried out by a proof chart, side by side. */
  proofs?: ProofPlan[];
  /** Asked each time that a leg lands. A repair that is already running is not launched again. */
  repairs?(log: StageLog): Repair[];
  /** Asked when nothing is running. The units run one after another. */
  retryUnits?(log: StageLog): WavePlan[];
  conclude(log: StageLog, stop: RunStop | null, history: RunHistory): StageConclusion<State>;
}

/** The wave that a stage is known by in run.json and the events. */
export function firstWaveId({ waves, chair }: StagePlan<unknown>): string | null {
  return (waves[0] ?? chair?.firstTry)?.waveId ?? null;
}
