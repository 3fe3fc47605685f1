import { type Actor, type AnyStateMachine, createActor, type InputFrom, type OutputFrom, toPromise } from 'xstate';
import type { RunEvent } from '../domain/documents/runs/event.ts';
import { abortExitCode } from '../domain/endings.ts';
import { Observer } from './observer.ts';
import type { RunContext } from './run-context.ts';

export interface DriveOptions {
  /** The reason `'SIGINT'` gives exit code 130, any other 143. */
  signal?: AbortSignal;
  /** What events.jsonl has already. */
  earlierEvents?: readonly RunEvent[];
  resumed?: boolean;
  onEvent?(event: RunEvent): void;
}

export interface Drive<Machine extends AnyStateMachine> {
  actor: Actor<Machine>;
  /** Aborts the run, or one wave or leg in it. */
  abort(id: string): void;
  done: Promise<OutputFrom<Machine>>;
}

/** Starts a chart as the root of a run, under the observer. */
export function drive<Machine extends AnyStateMachine>(
  run: RunContext,
  machine: Machine,
  input: InputFrom<Machine>,
  { signal, earlierEvents = [], resumed = false, onEvent }: DriveOptions,
): Drive<Machine> {
  const { id } = run.scope;
  const observer = new Observer(run, {
    id,
    earlier: earlierEvents,
    resumed,
    onEvent,
    abortExitCode: () => abortExitCode(signal),
  });
  run.admission.inspect = observer.inspect;
  const options = { input, clock: run.world.clock, inspect: observer.inspect };
  const actor = createActor<AnyStateMachine>(machine, options) as Actor<Machine>;
  const abort = (target: string): void => observer.find(target)?.send({ type: 'stop', cause: 'abort' });
  const abortRun = (): void => abort(id);
  const done = toPromise(actor).finally(() => {
    signal?.removeEventListener('abort', abortRun);
    observer.flush();
  });
  actor.start();
  signal?.addEventListener('abort', abortRun);
  if (signal?.aborted) abortRun();
  return { actor, abort, done };
}
