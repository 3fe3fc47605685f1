import { assign, setup } from 'xstate';
import { isAnswer } from '../domain/council/waves.ts';
import { messageOf } from '../domain/errors.ts';
import { MAX_ATTEMPTS, nextControl, type ProofPlan, readAttempt, scriptOf } from '../domain/proof/attempts.ts';
import { nextCommandKey, type SandboxRequest, type SandboxResult } from '../domain/proof/sandbox.ts';
import type { Attempt, Script } from '../domain/proof/script.ts';
import { type PassingCode, runOf, type Trial, trialOn } from '../domain/proof/trials.ts';
import type { ProofResult, WavePlan, WaveResult } from '../domain/wave/plan.ts';
import { effect } from './effects.ts';
import { waveMachine } from './wave.ts';
import { mayStart, passStopToWave, reportLanded, type Stoppable, type WaveParentEvent } from './wave-parent.ts';

export interface ProofInput extends Stoppable {
  plan: ProofPlan;
}

export interface ProofContext extends ProofInput, Omit<ProofResult, 'id'> {
  /** The run of the command that is in hand. */
  trial: Trial | null;
}

export interface CommandInput {
  waveId: string;
  index: number;
  request: SandboxRequest;
  /** After a stop, only the journal may answer. */
  isStopped: boolean;
}

const current = ({ attempts }: ProofContext): Attempt => attempts.at(-1) as Attempt;
const resultOf = ({ trial }: ProofContext, ended: SandboxResult): string => runOf(trial as Trial, ended).result;

export function mayAsk(parent: Stoppable, plan: ProofPlan, attempts: readonly Attempt[]): boolean {
  const wave = plan.ask(attempts);
  return wave !== undefined && mayStart(parent, wave);
}

function commandInput(context: ProofContext): CommandInput {
  return {
    ...nextCommandKey(current(context)),
    request: (context.trial as Trial).request,
    isStopped: context.stop !== null,
  };
}

const proof = setup({
  types: {
    context: {} as ProofContext,
    input: {} as ProofInput,
    output: {} as ProofResult,
    events: {} as WaveParentEvent,
  },
  actors: { wave: waveMachine, runCommand: effect<CommandInput, SandboxResult>() },
  actions: {
    takeWave: assign(({ context }, wave: WaveResult) => ({ waves: [...context.waves, wave] })),
    readReply: assign(({ context: { attempts, waves } }) => ({
      attempts: [...attempts, readAttempt(waves.at(-1) as WaveResult, attempts)],
    })),
    planTrial: assign(({ context }, on: 'reviewed' | PassingCode) => ({
      trial: trialOn(on, scriptOf(current(context)) as Script, context.plan.subject),
    })),
    planControl: assign(({ context }) => ({ trial: nextControl(current(context), context.plan.subject) ?? null })),
    takeRun: assign(({ context }, ended: SandboxResult) => {
      const attempt = current(context);
      const runs = [...attempt.runs, runOf(context.trial as Trial, ended)];
      return { attempts: context.attempts.with(-1, { ...attempt, runs }), trial: null };
    }),
    takeSandboxError: assign(({ context }, error: unknown) => ({
      sandboxError: context.stop ? null : messageOf(error),
    })),
    markEnd: assign((_, end: ProofResult['end']) => ({ end, trial: null })),
    reportLanded: reportLanded(),
    passStopToWave: passStopToWave(),
  },
  guards: {
    noAttemptsLeft: ({ context }) => context.attempts.length >= MAX_ATTEMPTS,
    mayAskAgain: ({ context }) => mayAsk(context, context.plan, context.attempts),
    answered: (_, { legs }: WaveResult) => isAnswer(legs[0]),
    untestable: ({ context }) => 'untestable' in current(context).reply,
    hasNewScript: ({ context }) => scriptOf(current(context)) !== undefined && current(context).runs.length === 0,
    passed: ({ context }, ended: SandboxResult) => resultOf(context, ended) === 'passed',
    failed: ({ context }, ended: SandboxResult) => resultOf(context, ended) === 'failed',
    hasUntriedFix: ({ context }) =>
      Boolean(scriptOf(current(context))?.fix.length) && !current(context).runs.some(({ on }) => on === 'fix'),
    hasBase: ({ context }) => context.plan.subject.base !== null,
    asExpected: ({ context }, ended: SandboxResult) =>
      resultOf(context, ended) === nextControl(current(context), context.plan.subject)?.expected,
    hasControlLeft: ({ context }) => nextControl(current(context), context.plan.subject) !== undefined,
  },
});

const output = <Output>({ event }: { event: { output: Output } }): Output => event.output;
const takeWave = { type: 'takeWave', params: output<WaveResult> } as const;
const takeRun = { type: 'takeRun', params: output<SandboxResult> } as const;
const command = {
  src: 'runCommand',
  input: ({ context }: { context: ProofContext }) => commandInput(context),
  onError: {
    target: 'stopped',
    actions: { type: 'takeSandboxError', params: ({ event }: { event: { error: unknown } }) => event.error },
  },
} as const;

type RunGuard = 'passed' | 'failed' | 'asExpected';
type AfterRun = { guard?: { type: RunGuard; params: typeof takeRun.params }; target: string; actions: typeof takeRun };

const otherwise = (target: string): AfterRun => ({ target, actions: takeRun });
const when = (type: RunGuard, target: string): AfterRun => ({
  ...otherwise(target),
  guard: { type, params: takeRun.params },
});
const endsAs = (end: ProofResult['end']): { type: 'final'; entry: { type: 'markEnd'; params: typeof end } } => ({
  type: 'final',
  entry: { type: 'markEnd', params: end },
});

export const proofMachine = proof.createMachine({
  id: 'proof',
  description: "Asks a prover for a script that shows one issue, and runs the script's command in the sandbox.",
  context: ({ input }) => ({ ...input, end: 'stopped', attempts: [], waves: [], sandboxError: null, trial: null }),
  output: ({ context: { plan, end, attempts, waves, sandboxError } }) => ({
    id: plan.id,
    end,
    attempts,
    waves,
    sandboxError,
  }),
  initial: 'asking',
  on: { stop: '.stopped' },
  states: {
    asking: {
      description: 'The prover reads the project, and writes a script and a fix.',
      invoke: {
        id: 'wave',
        src: 'wave',
        input: ({ context: { plan, attempts, stop } }) => ({
          plan: plan.ask(attempts) as WavePlan,
          stop,
          nested: true,
        }),
        onDone: [
          { guard: { type: 'answered', params: output<WaveResult> }, target: 'reading', actions: takeWave },
          { target: 'stopped', actions: takeWave },
        ],
      },
      on: { landed: { actions: 'reportLanded' }, stop: { actions: 'passStopToWave' } },
    },
    reading: {
      description: 'The reply is checked. A script that has been tried already is not run again.',
      entry: 'readReply',
      always: [
        { guard: 'untestable', target: 'inconclusive' },
        { guard: 'hasNewScript', target: 'running' },
        { target: 'broken' },
      ],
    },
    running: {
      description: 'The command runs on the reviewed code.',
      entry: { type: 'planTrial', params: 'reviewed' },
      invoke: {
        ...command,
        onDone: [when('passed', 'not-reproduced'), when('failed', 'running-again'), otherwise('broken')],
      },
    },
    'running-again': {
      description: 'It failed, and has to fail a second time.',
      entry: { type: 'planTrial', params: 'reviewed' },
      invoke: { ...command, onDone: [when('failed', 'comparing'), otherwise('broken')] },
    },
    comparing: {
      description: 'A failure counts only if the command passes on other code: with the fix, or else at the base.',
      always: [
        { guard: 'hasUntriedFix', target: 'running-with-fix' },
        { guard: 'hasBase', target: 'running-at-base' },
        { target: 'broken' },
      ],
    },
    'running-with-fix': {
      description: 'The command runs with the fix applied.',
      entry: { type: 'planTrial', params: 'fix' },
      invoke: { ...command, onDone: [when('passed', 'checking'), otherwise('comparing')] },
    },
    'running-at-base': {
      description: 'The command runs on the code before the change.',
      entry: { type: 'planTrial', params: 'base' },
      invoke: { ...command, onDone: [when('passed', 'checking'), otherwise('broken')] },
    },
    checking: {
      description: 'Three controls have to show that the script runs the code, and does not search its text.',
      always: [{ guard: 'hasControlLeft', target: 'running-control' }, { target: 'reproduced' }],
    },
    'running-control': {
      description: 'The command runs on code with a syntax error or a comment added.',
      entry: 'planControl',
      invoke: { ...command, onDone: [when('asExpected', 'checking'), otherwise('broken')] },
    },
    broken: {
      description: 'The script shows nothing. It goes back to the prover with its output, twice at most.',
      always: [
        { guard: 'noAttemptsLeft', target: 'inconclusive' },
        { guard: 'mayAskAgain', target: 'asking' },
        { target: 'stopped' },
      ],
    },
    reproduced: {
      ...endsAs('reproduced'),
      description: 'The command fails on the reviewed code, and passes with the fix or at the base.',
    },
    'not-reproduced': { ...endsAs('not-reproduced'), description: 'The command passes on the reviewed code.' },
    inconclusive: { ...endsAs('inconclusive'), description: 'The claim cannot be tested, or no script was sound.' },
    stopped: {
      ...endsAs('stopped'),
      description: 'A lost call, an abort, a limit or the sandbox cut the proof short.',
    },
  },
});
