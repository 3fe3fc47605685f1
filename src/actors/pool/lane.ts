import { MessageChannel, type MessagePort, receiveMessageOnPort } from 'node:worker_threads';
import { Piscina } from 'piscina';
import { messageOf } from '../../domain/errors.ts';
import type { OutputDelta } from '../../domain/leg/call.ts';
import type { TaskInput, TaskKind, TaskOutput } from '../../domain/leg/tasks.ts';
import { packagePath } from '../../store/install.ts';
import { pacer } from '../../store/pacer.ts';

interface Streaming {
  signal: AbortSignal;
  onOutput?(delta: OutputDelta): void;
}

/** A pool of one thread, which Piscina replaces if it dies. A leg keeps to one lane, because its tools live there. */
export class Lane {
  readonly #pool = new Piscina({
    filename: packagePath('dist', 'leg-worker.js'),
    minThreads: 1,
    maxThreads: 1,
    // Tasks wait on the network, so none ever queues: a ledger write least of all.
    concurrentTasksPerWorker: 1_000_000,
    atomics: 'disabled',
    recordTiming: false,
    // A library's host may have flags that mean nothing, or harm, in our thread.
    execArgv: [],
  });
  readonly #takeTurn = pacer();
  #neverStarted: Error | undefined;

  constructor() {
    // The tasks that a thread held are rejected with its error. Those that wait for one that cannot start are not.
    this.#pool.on('error', (error: Error) => {
      if (this.#pool.threads.length > 0) return;
      this.#neverStarted = error;
      void this.close();
    });
  }

  run<Kind extends TaskKind>(kind: Kind, input: TaskInput<Kind>): Promise<TaskOutput<Kind>> {
    return this.#submit({ kind, input });
  }

  async #submit<Output>(task: object, transferList?: MessagePort[]): Promise<Output> {
    try {
      if (this.#neverStarted) throw this.#neverStarted;
      const output = await this.#pool.run(task, { transferList: transferList as never });
      await this.#takeTurn();
      return output;
    } catch (error) {
      const what = this.#neverStarted ? 'could not start, so amicus may need installing again' : 'failed';
      throw new Error(`The worker thread ${what}: ${messageOf(this.#neverStarted ?? error)}`);
    }
  }

  /** For a task that can be cancelled, and that sends output as it goes. */
  async stream<Kind extends TaskKind>(
    kind: Kind,
    input: TaskInput<Kind>,
    { signal, onOutput = () => {} }: Streaming,
  ): Promise<TaskOutput<Kind>> {
    const { port1: near, port2: port } = new MessageChannel();
    const take = (deltas: OutputDelta[]): void => deltas.forEach(onOutput);
    const cancel = (): void => near.postMessage('cancel');
    near.on('message', take);
    signal.addEventListener('abort', cancel);
    try {
      return await this.#submit({ kind, input, port }, [port]);
    } finally {
      // The result comes by another port, and can overtake the last output.
      for (let last = receiveMessageOnPort(near); last; last = receiveMessageOnPort(near)) take(last.message);
      signal.removeEventListener('abort', cancel);
      near.close();
    }
  }

  close(): Promise<void> {
    return this.#pool.destroy();
  }
}

let spare: Lane | undefined;

/** Lets a thread start on another core while the rest of a launch is loaded and checked. Unused, it holds no process. */
export function startSpareLane(): void {
  spare ??= new Lane();
}

export function takeLane(): Lane {
  const lane = spare ?? new Lane();
  spare = undefined;
  return lane;
}
