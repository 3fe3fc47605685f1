import type { StageName, StageRecord } from '../documents/council/council-run.ts';
import type { RunStop } from '../leg/plan.ts';
import type { StageLog, WavePlan } from './plan.ts';

export type StageStatus = Exclude<StageRecord['status'], 'running'>;

/** Text or a JSON document by file name, for the run directory. */
export type RunFiles = Record<string, string | object>;

export interface StageConclusion<State> {
  status: StageStatus;
  state: State;
  files: RunFiles;
}

/** What one stage does, as pure functions of what it has heard. The stage machine carries it out. */
export interface StagePlan<State> {
  name: StageName;
  /** The wave that the stage is known by. */
  waveId: string | null;
  /** Written before any call. */
  files: RunFiles;
  /** Every wave that is due by now. Those already launched are not launched again. */
  waves(log: StageLog): WavePlan[];
  /** Asked when no wave is running. The units run one after another. */
  retryUnits?(log: StageLog): WavePlan[];
  conclude(log: StageLog, stop: RunStop | null): StageConclusion<State>;
}
