import type { RunDocument } from '../documents/runs/run.ts';
import type { Usage } from '../documents/spend/usage.ts';
import type { OutputDelta } from './call.ts';
import type { Message, ToolCall } from './message.ts';
import type { ToolPreview } from './tools.ts';

export interface PendingApproval {
  call: ToolCall;
  preview: ToolPreview;
}

export interface SessionView {
  /** `idle` waits for the user's next message, and `approving` for their answer to `approval`. */
  phase: 'working' | 'approving' | 'idle' | 'folding' | 'done';
  messages: Message[];
  /** The text of the reply that is arriving. */
  streaming: string;
  approval: PendingApproval | null;
  usage: Usage;
  /** Also the failures of single turns, which leave an interactive session open. */
  notices: string[];
}

/** A running session. The terminal chat and the browser window both drive this. */
export interface SessionHandle {
  taskId: string;
  view(): SessionView;
  /** Called with each piece of output, and with nothing when the view changes otherwise. Returns the way to stop. */
  subscribe(listener: (delta?: OutputDelta) => void): () => void;
  /** Taken only while idle; returns whether it was. */
  say(text: string): boolean;
  answerApproval(toolCallId: string, approved: boolean): void;
  /** Asks for the summary once the turn in progress is over, and ends the session with it. */
  fold(): void;
  /** Stops the reply or the tool in progress, and leaves the session open. */
  stopTurn(): void;
  abort(): void;
  done: Promise<RunDocument>;
}
