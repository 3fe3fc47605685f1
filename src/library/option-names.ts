// The options' names at run time. The type checker keeps each list whole.

import type { ResumeCouncilOptions } from '../features/council/resume.ts';
import type { CouncilOptions, FanoutOptions } from '../features/launch/options.ts';
import type { ReviewOptions } from '../features/review/options.ts';

type Names<Options> = Record<keyof Options, true>;

const EVERY_RUN = {
  signal: true,
  onStarted: true,
  onEvent: true,
  onNotice: true,
  project: true,
  maxCost: true,
  timeoutMinutes: true,
  onComplete: true,
} as const;

const PROMPT = { prompt: true, promptFile: true } as const;

const LAUNCH = {
  ...EVERY_RUN,
  template: true,
  artifact: true,
  vars: true,
  pack: true,
  gateway: true,
  validateModel: true,
  costGate: true,
  fallback: true,
  tag: true,
  models: true,
  council: true,
  councilName: true,
} as const;

const SITTING = {
  ...LAUNCH,
  runId: true,
  outDir: true,
  chair: true,
  critic: true,
  lenses: true,
  debate: true,
  claudeReviewFile: true,
  tools: true,
  failOn: true,
  deadlineMinutes: true,
} as const;

export const COUNCIL_NAMES: Names<CouncilOptions> = { ...PROMPT, ...SITTING };

export const RESUME_NAMES: Names<ResumeCouncilOptions> = { ...EVERY_RUN, run: true, deadlineMinutes: true };

export const REVIEW_NAMES: Names<ReviewOptions> = {
  ...SITTING,
  paths: true,
  staged: true,
  base: true,
  diffFile: true,
  diff: true,
  focus: true,
  maxBytes: true,
};

export const FANOUT_NAMES: Names<FanoutOptions> = {
  ...PROMPT,
  ...LAUNCH,
  waveId: true,
  retryFailed: true,
  agent: true,
  thinking: true,
  summaryLength: true,
  includeContext: true,
  sessionId: true,
  sessionDir: true,
  client: true,
  coworkProcess: true,
  contextTurns: true,
  contextSince: true,
  contextMaxTokens: true,
  mcp: true,
  mcpConfig: true,
  inheritMcp: true,
  excludeMcp: true,
};
