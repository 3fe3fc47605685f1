import type { Conformance } from '../documents/council/run-stat.ts';
import type { Proof } from '../documents/scoring/proof.ts';
import type { LegPlan, Replay } from '../leg/plan.ts';
import type { LegResult } from '../leg/result.ts';
import type { Attempt } from '../proof/script.ts';
import type { ReplyError } from '../replies/reading.ts';

export interface WavePlan {
  waveId: string;
  legs: LegPlan[];
  replay: Replay;
  /** The wave whose failures this one repeats. */
  retryOf?: string;
}

export interface WaveResult {
  waveId: string;
  /** In the order of the plan. */
  legs: LegResult[];
  /** Why the wave started no leg, if it did not. */
  deadReason: string | null;
}

/** Where a reply stands after its repairs, if it needed any. */
export interface RepairOutcome<Reading> {
  id: string;
  original: Reading;
  /** The reading that counts: the original's, combined with each repair that was accepted. */
  reading: Reading;
  conformance: Conformance;
  /** The objection to the last repair that met one, unless a later repair was accepted. */
  refusal: ReplyError | null;
  attempts: WaveResult[];
  /** The legs of those attempts. */
  repairs: LegResult[];
}

/** How the proof of one issue ended. */
export interface ProofResult {
  id: string;
  end: Proof['status'] | 'stopped';
  attempts: Attempt[];
  waves: WaveResult[];
  /** Why the sandbox could not run a command. */
  sandboxError: string | null;
}

/** The results that a stage has so far. */
export interface StageLog {
  legs: LegResult[];
  waves: WaveResult[];
  /** The repairs that have ended. */
  repairs: RepairOutcome<unknown>[];
  proofs?: ProofResult[];
}
