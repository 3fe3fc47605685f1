// One issue's proof, as a list of the prover's attempts, and the outcome that they add up to.
import type { Proof } from '../documents/scoring/proof.ts';
import type { ProofResult, WavePlan, WaveResult } from '../wave/plan.ts';
import { type Attempt, readProverReply, type Script } from './script.ts';
import { type Control, controlsFor, type PassingCode, type Subject, whyBroken } from './trials.ts';

/** The first script, and two that replace a broken one. */
export const MAX_ATTEMPTS = 3;

/** What the proof chart carries out. */
export interface ProofPlan {
  id: string;
  issueId: string;
  subject: Subject;
  /** The call that follows these attempts. Undefined when no script could be run. */
  ask(earlier: readonly Attempt[]): WavePlan | undefined;
}

export function scriptOf(attempt: Attempt | undefined): Script | undefined {
  return attempt && 'script' in attempt.reply ? attempt.reply.script : undefined;
}

/** A script that comes back unchanged keeps its runs. To run it again would give a flaky one further chances. */
export function readAttempt({ waveId, legs }: WaveResult, earlier: readonly Attempt[]): Attempt {
  const attempt = { waveId, reply: readProverReply(legs[0]?.text ?? ''), runs: [] };
  const same = earlier.find(({ reply }) => JSON.stringify(reply) === JSON.stringify(attempt.reply));
  return { ...attempt, runs: same?.runs ?? [] };
}

function passingRun({ runs }: Attempt): { on: PassingCode; index: number } | undefined {
  const index = runs.findIndex(({ on, result }) => result === 'passed' && on !== 'reviewed');
  const on = runs[index]?.on;
  return on === 'fix' || on === 'base' ? { on, index } : undefined;
}

export function nextControl(attempt: Attempt, subject: Subject): Control | undefined {
  const [script, passing] = [scriptOf(attempt), passingRun(attempt)];
  if (!script || !passing) return undefined;
  return controlsFor(passing.on, script, subject)[attempt.runs.length - passing.index - 1];
}

/** Why an attempt gave no proof. */
export function faultOf({ reply, runs }: Attempt): string {
  if ('problem' in reply) return reply.problem;
  return 'untestable' in reply
    ? `The prover says that the claim cannot be tested: ${reply.untestable}`
    : whyBroken(runs);
}

/** `interruption` says what stopped a proof that did not reach its end. */
export function proofOf({ end, attempts }: ProofResult, prover: string, interruption: string): Proof {
  const shown = attempts.findLast(scriptOf);
  const { files = [], command = null, fix = [] } = scriptOf(shown) ?? {};
  const { runs = [] } = shown ?? {};
  const passing = end === 'reproduced' && shown ? passingRun(shown)?.on : undefined;
  const last = attempts.at(-1);
  const reason = {
    reproduced: `The command fails on the reviewed code, and passes ${passing === 'fix' ? 'with the fix' : 'at the base'}.`,
    'not-reproduced': 'The command passes on the reviewed code.',
    inconclusive: end === 'inconclusive' && last ? faultOf(last) : interruption,
    stopped: interruption,
  }[end];
  return {
    status: end === 'stopped' ? 'inconclusive' : end,
    reason,
    prover,
    attempts: attempts.length,
    files,
    command,
    output: runs[0]?.output ?? '',
    fix,
    fixProved: passing === 'fix',
    runs,
    ...(end === 'stopped' && { unfinished: true }),
  };
}
