import { fromPromise } from 'xstate';
import type { SandboxResult } from '../../domain/proof/sandbox.ts';
import { type CommandInput, proofMachine } from '../../machines/proof.ts';
import type { waveMachine } from '../../machines/wave.ts';
import type { RunContext } from '../run-context.ts';

/** The proof machine, whose commands run in the world's sandbox unless the journal has their results. */
export function wireProof(run: RunContext, wave: typeof waveMachine): typeof proofMachine {
  async function runCommand(
    { waveId, index, request, isStopped }: CommandInput,
    signal: AbortSignal,
  ): Promise<SandboxResult> {
    const earlier = run.journal.commandResult(waveId, index);
    if (earlier) return earlier;
    if (isStopped || !run.world.sandbox) throw new Error('no command can be run');
    const result = await run.world.sandbox.run(request, signal);
    // A command that was cut short has no result to keep.
    signal.throwIfAborted();
    run.record({ kind: 'command', waveId, index, endedAtMs: run.world.nowMs(), result });
    return result;
  }
  return proofMachine.provide({
    actors: { wave, runCommand: fromPromise(({ input, signal }) => runCommand(input, signal)) },
  });
}
