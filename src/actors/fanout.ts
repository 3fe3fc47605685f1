import type { WaveDocument } from '../domain/documents/runs/wave.ts';
import { abortExitCode } from '../domain/endings.ts';
import { AmicusError } from '../domain/errors.ts';
import type { RunScope } from '../domain/leg/records.ts';
import { waveExitCode } from '../domain/wave/document.ts';
import type { WavePlan } from '../domain/wave/plan.ts';
import { type DriveOptions, drive } from './drive.ts';
import { wireWave } from './effects/wave.ts';
import { RunContext } from './run-context.ts';
import type { World } from './world.ts';

export interface FanoutLaunch extends DriveOptions {
  plan: WavePlan;
  scope: RunScope;
  /** Adds to the document before it is written. */
  extend(document: WaveDocument): WaveDocument;
  onOpened(): void;
}

/** One wave as a run of its own. It rejects only if the wave could not be opened, and so made no call. */
export function startFanout(
  world: World,
  launch: FanoutLaunch,
): { abort(id: string): void; done: Promise<WaveDocument> } {
  const { plan, scope, signal } = launch;
  const run = new RunContext(world, scope);
  let written: WaveDocument | undefined;
  const finish = (document: WaveDocument): WaveDocument => {
    const aborted = actor.getSnapshot().context.stop === 'abort';
    written = launch.extend({ ...document, exitCode: aborted ? abortExitCode(signal) : waveExitCode(document.status) });
    return written;
  };
  const machine = wireWave(run, { finish, onOpened: launch.onOpened });
  const { actor, abort, done } = drive(run, machine, { plan, nested: false, stop: null }, launch);
  const conclude = (deadReason: string | null): WaveDocument => {
    if (!written) {
      throw new AmicusError(
        'INTERNAL',
        deadReason ?? 'The wave left no result.',
        'Check that you can write to the project, and that the disk has room.',
      );
    }
    if (!run.fault) return written;
    return {
      ...written,
      exitCode: 1,
      error: `The answers could not all be saved: ${run.fault.message}. ${run.fault.hint}`,
    };
  };
  return { abort, done: done.then((result) => conclude(result.deadReason)) };
}
