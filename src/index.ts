export type { CouncilEstimate } from './domain/documents/council/council-estimate.ts';
export type { CouncilRun } from './domain/documents/council/council-run.ts';
export type { WaveDocument } from './domain/documents/runs/wave.ts';
export type { FixResult } from './domain/documents/scoring/fix.ts';
export type { Tally } from './domain/documents/scoring/tally.ts';
export type { TallyInput } from './domain/documents/scoring/tally-input.ts';
export type { Verdict } from './domain/documents/scoring/verdict.ts';
export { AmicusError } from './domain/errors.ts';
export type { CustomModel, ModelReply, ModelRequest } from './domain/leg/custom-model.ts';
export type { FixOptions } from './features/fix/apply-fixes.ts';
export type { DecideOptions } from './features/scoring/decide-issue.ts';
export { tally } from './features/scoring/tally.ts';
export type { RunEvent } from './library/events.ts';
export { applyFixes } from './library/fix.ts';
export type {
  AskOptions,
  CouncilOptions,
  CouncilResult,
  FanoutOptions,
  ResumeCouncilOptions,
  ReviewOptions,
} from './library/library.ts';
export {
  askCouncil,
  decide,
  estimateCouncil,
  estimateReview,
  renderReport,
  resumeCouncil,
  runCouncil,
  runFanout,
  runReview,
} from './library/library.ts';
export { type ProveOptions, proveIssues } from './library/prove.ts';
