import type { MessagePort } from 'node:worker_threads';
import type { TaskInput, TaskKind, TaskOutput } from '../domain/leg/tasks.ts';
import { appendCouncilLedger, appendSpendRows } from '../store/ledgers/append.ts';
import { batchOutput } from './output-batcher.ts';
import type { Lessons } from './providers/adapt.ts';
import { callModel } from './providers/call-model.ts';
import { closeToolbox, openToolbox, previewTool, runTool } from './tools/toolbox.ts';

/** Any message on a task's port cancels it. Piscina's own `signal` would take a whole thread for each task. */
function cancellation(port: MessagePort | undefined): AbortSignal {
  const controller = new AbortController();
  port?.once('message', () => controller.abort());
  return controller.signal;
}

/** A thread serves one run, so this lasts as long as the run. */
const lessons: Lessons = new Map();

type Handlers = {
  [Kind in TaskKind]: (input: TaskInput<Kind>, port?: MessagePort) => Promise<TaskOutput<Kind>> | Promise<void> | void;
};

const handlers: Handlers = {
  async call({ request, credentials, batchMs }, port) {
    const batcher = batchOutput(batchMs, (deltas) => port?.postMessage(deltas));
    const outcome = await callModel(
      request,
      credentials,
      { signal: cancellation(port), onOutput: batcher.add },
      lessons,
    );
    batcher.end();
    return outcome;
  },
  openToolbox: ({ legId, spec }) => openToolbox(legId, spec),
  previewTool: ({ legId, call }) => previewTool(legId, call),
  runTool: ({ legId, call }, port) => runTool(legId, call, cancellation(port)),
  closeToolbox: ({ legId }) => closeToolbox(legId),
  appendSpend: ({ rows, mayExist }) => appendSpendRows(rows, mayExist),
  appendCouncilRows: ({ rows, mayExist }) => appendCouncilLedger(rows, mayExist),
};

export function runTask<Kind extends TaskKind>(task: {
  kind: Kind;
  input: TaskInput<Kind>;
  port?: MessagePort;
}): unknown {
  return handlers[task.kind](task.input, task.port);
}
