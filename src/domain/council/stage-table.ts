// Every stage of a council, as data. The schema, the Workspace, the id checks and the file checks all read this table.

export interface StageDescriptor {
  /** Its name in the Workspace. */
  label: string;
  description: string;
  /** Whether every council runs it. The Workspace shows such a stage before it has begun. */
  always?: true;
  /** The files that it writes to the run directory, apart from the seats' answers. */
  files: readonly string[];
  /** Absent for a stage that only computes. */
  calls?: {
    /** A regular expression for the names of its waves and repairs, which follow `<runId>-` in their ids. */
    ids: string;
    /**
     * Its place in the replay order. Journals store this number, so it never changes: a new stage takes a fraction
     * between its neighbours. Its retries take `retryPhase`.
     */
    phase: number;
    retryPhase?: number;
    /** The part of the money left under the ceiling that it may reserve. The rest is kept for later stages. */
    budgetShare: number;
    budgetShareBeforeDebate?: number;
    /** Each seat's answer is saved as `<answerPrefix>-<seat>.md`. */
    answerPrefix?: string;
  };
}

const TALLY_FILES = ['tally-input.json', 'tally.json'];

/** In the order that they run. The keys are the names in run.json and events.jsonl. */
export const STAGES = {
  stage1: {
    label: 'Reviews',
    description: 'Each seat reviews the material alone.',
    always: true,
    files: ['briefing-stage1.md'],
    calls: { ids: 's1|[clp]\\d+', phase: 0, retryPhase: 1, budgetShare: 0.45, answerPrefix: 'review' },
  },
  stage2: {
    label: 'Cross-review',
    description: "Each seat that reviewed ranks the others' reviews and votes on their findings, blind.",
    always: true,
    files: ['bundle-stage2.md'],
    calls: {
      ids: 's2|q\\d+',
      phase: 2,
      retryPhase: 2.5,
      budgetShare: 0.65,
      budgetShareBeforeDebate: 0.5,
      answerPrefix: 'judge',
    },
  },
  'tally-provisional': {
    label: 'First tally',
    description: 'The votes are counted, to find what there is to debate.',
    files: ['tally-provisional.json'],
  },
  'debate-defense': {
    label: 'Defence',
    description: 'Each seat defends, amends or withdraws its disputed findings.',
    files: ['debate.json'],
    calls: { ids: 'd\\d+', phase: 3, budgetShare: 0.35, answerPrefix: 'rebuttal' },
  },
  'debate-revote': {
    label: 'Re-vote',
    description: 'The seats that disputed vote again on what was defended or amended.',
    files: ['revote-bundle.md', 'debate.json'],
    calls: { ids: 'rv\\d*', phase: 4, budgetShare: 0.5, answerPrefix: 'revote' },
  },
  join: {
    label: 'Join parts',
    description: 'The findings and votes of all parts of a large change are put together.',
    files: ['debate.json'],
  },
  tally: {
    label: 'Tally',
    description: 'The votes are counted, and findings are grouped into issues.',
    always: true,
    files: TALLY_FILES,
  },
  'tally-final': {
    label: 'Final tally',
    description: 'The votes are counted again after the debate.',
    files: TALLY_FILES,
  },
  chair: {
    label: 'Chair',
    description: 'The chair sums up and gives the overall verdict.',
    always: true,
    files: ['chair-packet.md', 'chair-output.md'],
    // Step n of the chair chart is phase 5 + n, up to 9. The share is under 1, so that a call that fails with its cost
    // unknown leaves something for the next.
    calls: { ids: 'ch\\d', phase: 5, budgetShare: 0.7 },
  },
  proof: {
    label: 'Proofs',
    description: 'For each serious or contested issue, a prover writes a script, which is run in a sandbox.',
    files: [],
    calls: { ids: 'pf\\d+t\\d', phase: 10, budgetShare: 0.7 },
  },
  verdict: {
    label: 'Verdict',
    description: 'The verdict, the reports and the ledger rows are written.',
    always: true,
    files: [...TALLY_FILES, 'verdict.json', 'report.html', 'report.md'],
  },
} satisfies Record<string, StageDescriptor>;

export type StageName = keyof typeof STAGES;
export type StageCalls = NonNullable<StageDescriptor['calls']>;

const descriptors: StageDescriptor[] = Object.values(STAGES);

export const STAGE_NAMES = Object.keys(STAGES) as StageName[];
export const STAGES_OF_EVERY_RUN = STAGE_NAMES.filter((name) => 'always' in STAGES[name]);
export const STAGE_FILES = [...new Set(descriptors.flatMap(({ files }) => files))];
export const ANSWER_PREFIXES = descriptors.flatMap(({ calls }) => calls?.answerPrefix ?? []);

/** The last phase whose results do not rest on those of `phase`. A stage's retries do not rest on its first tries. */
export function lastPhaseBeside(phase: number): number {
  return descriptors.find(({ calls }) => calls?.phase === phase)?.calls?.retryPhase ?? phase;
}

/** Whether the waves of phase `later` were built on the results of `phase`. No prover reads the chair's synthesis. */
export function restsOn(later: number, phase: number): boolean {
  const isProofAfterChair = later === STAGES.proof.calls.phase && phase >= STAGES.chair.calls.phase;
  return later > phase && !isProofAfterChair;
}

const waveNames = descriptors.flatMap(({ calls }) => calls?.ids ?? []).join('|');

/** What follows `<runId>-` in the id of any wave or leg of a council: a part, a name, then a retry, a repair and a leg number. */
export const COUNCIL_PART = new RegExp(`^(?:part\\d+-)?(?:${waveNames})(?:r1)?(?:a\\d)?(?:-\\d+)?$`);
