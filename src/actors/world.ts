// Everything that a run does to the outside, and learns from it. The simulation swaps this, and nothing else.

import type { Owner } from '../domain/documents/runs/metadata.ts';
import type { CouncilLedgerRow } from '../domain/documents/scoring/council-ledger-row.ts';
import type { SpendRow } from '../domain/documents/spend/spend-row.ts';
import type { CallControls, CallOutcome, CallRequest } from '../domain/leg/call.ts';
import type { ToolCall, ToolResult } from '../domain/leg/message.ts';
import type { RunStore } from '../domain/leg/run-store.ts';
import type { OpenedToolbox, ToolboxSpec, ToolPreview } from '../domain/leg/tools.ts';
import type { Sandbox } from '../domain/proof/sandbox.ts';
import type { SharedBudget } from './budget.ts';

/** Where legs do their I/O. A method rejects only when the thread that held the leg has died. */
export interface LegExecutor {
  call(request: CallRequest, controls: CallControls, batchMs: number): Promise<CallOutcome>;
  openToolbox(legId: string, spec: ToolboxSpec): Promise<OpenedToolbox>;
  previewTool(legId: string, call: ToolCall): Promise<ToolPreview>;
  runTool(legId: string, call: ToolCall, signal: AbortSignal): Promise<ToolResult>;
  /** Ends the leg's tools and their processes. It never rejects. */
  release(legId: string): Promise<void>;
}

/** A failure to write only warns. With `mayExist`, rows that are already there are left out. */
export interface Ledgers {
  appendSpend(rows: SpendRow[], mayExist: boolean): void;
  appendCouncilRows(rows: CouncilLedgerRow[], mayExist: boolean): void;
  /** Resolves once every row is written. */
  drained(): Promise<void>;
}

export interface Clock {
  setTimeout(callback: () => void, delayMs: number): unknown;
  clearTimeout(timer: unknown): void;
}

export interface World {
  clock: Clock;
  nowMs(): number;
  /** The time that `clock` counts. It stands still while the process is suspended, and only its differences mean anything. */
  awakeMs(): number;
  /** From 0 to 1. */
  random(): number;
  owner: Owner;
  executor: LegExecutor;
  ledgers: Ledgers;
  /** Present when config.json sets a monthly budget. */
  monthlyBudget?: SharedBudget;
  /** Present when the run proves issues. */
  sandbox?: Sandbox;
  store: RunStore;
}
