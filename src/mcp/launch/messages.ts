// What the server and a run's own process say to each other.

import type { CouncilEstimate } from '../../domain/documents/council/council-estimate.ts';
import type { RunEvent } from '../../domain/documents/runs/event.ts';
import type { ErrorCode, Wording } from '../../domain/errors.ts';
import type { WindowPosition } from '../../domain/leg/session-choices.ts';
import type { AskOptions } from '../../features/ask/prepare.ts';
import type { ResumeCouncilOptions } from '../../features/council/resume.ts';
import type { CouncilOptions, FanoutOptions, RunControls, StartedRun } from '../../features/launch/options.ts';
import type { ProveOptions } from '../../features/proof/prove-issues.ts';
import type { ReviewOptions } from '../../features/review/options.ts';
import type { StartOptions } from '../../features/sidecar/launch.ts';

/** What the run's process adds to the options of a request. */
export type Setting = RunControls & { project: string };

export type SessionRequest = { options: StartOptions; position?: WindowPosition } & (
  | { kind: 'start' }
  | { kind: 'continue' | 'resume'; id: string }
);

export type CouncilRequest = { dryRun?: boolean } & (
  | { kind: 'council'; options: CouncilOptions }
  | { kind: 'review'; options: ReviewOptions }
  | { kind: 'ask'; options: AskOptions }
);

export type LaunchRequest = { project: string } & (
  | SessionRequest
  | { kind: 'fanout'; options: FanoutOptions }
  | CouncilRequest
  | { kind: 'council-resume'; options: ResumeCouncilOptions }
  | { kind: 'prove'; options: ProveOptions }
);

export interface Launched {
  /** Missing when there was nothing to run: a dry run, no change to review, or nothing left to resume. */
  run?: StartedRun;
  /** That of a dry run. `files` are those that a review would send. */
  estimate?: CouncilEstimate & { files?: string[] };
  /** That of an interactive session. */
  window?: { url: string; opened: boolean };
  notices: string[];
}

/** What a run paid for and could not write to the disk. */
export interface Unsaved {
  error: string;
  answers: string;
}

export type LaunchReport =
  | ({ type: 'unsaved' } & Unsaved)
  | ({ type: 'launched' } & Launched)
  | { type: 'refused'; error: Wording & { code: ErrorCode } }
  | { type: 'ended'; event: RunEvent };
