// How a proof asks for a command to be run. Paths are from the repository's root, with forward slashes.
import type { Edit, ProofFile } from '../documents/scoring/proof.ts';
import type { Attempt } from './script.ts';

/** Text added to a file, if the file exists. The start of a file is after its `#!` line. */
export interface Insertion {
  path: string;
  text: string;
  at: 'start' | 'end';
}

/** What is done to a throwaway copy before the command runs. */
export interface CopyChanges {
  files: ProofFile[];
  edits: Edit[];
  insertions: Insertion[];
}

export interface SandboxRequest extends CopyChanges {
  /** The repository's root, or the project if there is no repository. Its installed dependencies are used, read-only. */
  root: string;
  /** A revision of `root`, or a throwaway copy of it, all of which is copied again. Each request gets a fresh copy. */
  code: { revision: string } | { directory: string };
  /** For a shell, at the root of the copy. */
  command: string;
  /** Files that the command has to leave as they are. */
  underTest?: string[];
  limits: { timeoutMs: number; outputBytes: number };
}

/** `output` is standard output and error together, within the limit, and names no throwaway directory. */
export type SandboxResult =
  | { kind: 'exited'; exitCode: number; output: string }
  | { kind: 'timed-out'; output: string }
  | { kind: 'missing-tool'; output: string }
  /** The command changed a file under test, so its exit code is about other code. `output` names the file. */
  | { kind: 'overwrote-code'; output: string }
  /** The changes do not fit the copy, so nothing ran. `output` says why. */
  | { kind: 'not-run'; output: string };

export interface Sandbox {
  /** Rejects if the signal aborts, or if the sandbox or the copy fails. No process and no copy outlives the promise. */
  run(request: SandboxRequest, signal: AbortSignal): Promise<SandboxResult>;
}

/** Whether this machine has a sandbox that works. `hint` says what to install. */
export type SandboxSearch =
  { found: true; name: string; sandbox: Sandbox } | { found: false; reason: string; hint: string };

/** What the journal knows an attempt's next command by: the wave that gave the script, and the number of the run. */
export function nextCommandKey({ waveId, runs }: Attempt): { waveId: string; index: number } {
  return { waveId, index: runs.length };
}
