// The messages between the runtime and its worker threads.
import type { CouncilLedgerRow } from '../documents/scoring/council-ledger-row.ts';
import type { SpendRow } from '../documents/spend/spend-row.ts';
import type { Credentials } from '../route.ts';
import type { CallOutcome, CallRequest } from './call.ts';
import type { ToolCall, ToolResult } from './message.ts';
import type { OpenedToolbox, ToolboxSpec, ToolPreview } from './tools.ts';

/** Each kind of task, with what it is given and what it gives. */
export interface WorkerTasks {
  /** Output comes over the task's port, at most once every `batchMs`. */
  call: [{ request: CallRequest; credentials: Credentials; batchMs: number }, CallOutcome];
  openToolbox: [{ legId: string; spec: ToolboxSpec }, OpenedToolbox];
  previewTool: [{ legId: string; call: ToolCall }, ToolPreview];
  runTool: [{ legId: string; call: ToolCall }, ToolResult];
  closeToolbox: [{ legId: string }, undefined];
  /** With `mayExist`, rows that the ledger already has are left out. */
  appendSpend: [{ rows: SpendRow[]; mayExist: boolean }, undefined];
  appendCouncilRows: [{ rows: CouncilLedgerRow[]; mayExist: boolean }, undefined];
}

export type TaskKind = keyof WorkerTasks;
export type TaskInput<Kind extends TaskKind> = WorkerTasks[Kind][0];
export type TaskOutput<Kind extends TaskKind> = WorkerTasks[Kind][1];
