// What a council's plan holds for its proofs.
import type { AnyOptions } from '../options/options.ts';
import { OPTIONS } from '../options/table.ts';

/** Which code a review read, so that a proof can run on exactly that code, even days later. */
export interface ReviewedCode {
  source: 'working-tree' | 'index' | 'revision';
  /** The revision, or the commit that the uncommitted work was on. Null outside a repository. */
  commit: string | null;
  /** The revision before the change. A review of whole files has none. */
  base: string | null;
  /** The git blob id of each uncommitted or reviewed file, by its path from the root. Null for one that was deleted. */
  files: Record<string, string | null>;
  /** Where the code is, if not in the project: the demo's sample. */
  root?: string;
}

export interface TestConventions {
  /** One line for each manifest, such as a package's test script. */
  manifests: string[];
  testFiles: string[];
}

/** Where this process runs scripts. It is made anew for each resume. */
export interface ProofWorkspace {
  root: string;
  /** A copy of the reviewed code. */
  directory: string;
  conventions: TestConventions;
}

export interface ProofSettings {
  /** Whether the stage chooses issues itself, as for `review --prove`. */
  choosesIssues: boolean;
  /** The issues that `amicus prove` added, in order, each by the lasting name of one of its findings. */
  named: string[];
  /** For each run of a command. */
  timeoutMs: number;
  workspace?: ProofWorkspace;
  /** Why a resumed run has no workspace. It keeps the proofs that it has, and starts no other. */
  obstacle?: { message: string; hint?: string };
}

export function proofTimeoutMs({ proofTimeoutSeconds = OPTIONS.proofTimeoutSeconds.default }: AnyOptions): number {
  return Math.ceil(proofTimeoutSeconds * 1000);
}
