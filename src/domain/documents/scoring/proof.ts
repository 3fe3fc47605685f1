import * as z from 'zod';

/** A new file. Its path is from the repository's root, with forward slashes. */
const proofFileSchema = z.object({ path: z.string(), content: z.string() });
export type ProofFile = z.infer<typeof proofFileSchema>;

/** Replaces `old`, which occurs exactly once in the file, with `new`. */
const editSchema = z.object({ path: z.string(), old: z.string(), new: z.string() });
export type Edit = z.infer<typeof editSchema>;

const proofRunSchema = z.object({
  /**
   * The code that the command ran on. The last three are controls, which tell a script that runs the code from one that
   * searches its text: the passing code with a syntax error, the passing code with the faulty text in a comment, and the
   * reviewed code with the fix's text in a comment.
   */
  on: z.enum(['reviewed', 'fix', 'base', 'syntax-error', 'old-text-in-comment', 'new-text-in-comment']),
  result: z.enum(['passed', 'failed', 'timed-out', 'missing-tool', 'overwrote-code', 'not-run']),
  exitCode: z.number().nullable(),
  /** Standard output and error together. Of a long output, the start and the end. */
  output: z.string(),
});
export type ProofRun = z.infer<typeof proofRunSchema>;

/** What came of running a script against an issue. A proof shows behaviour, not that the behaviour was unintended. */
export const proofSchema = z.object({
  status: z.enum(['reproduced', 'not-reproduced', 'inconclusive']),
  /** Why it has that status, in a sentence. */
  reason: z.string(),
  /** The run that made it. A later review of the branch shows the proof of an issue that is still open. */
  runId: z.string().optional(),
  /** The model that wrote the script. */
  prover: z.string(),
  /** How many replies the prover gave. The fields below are from the last one that had a script. */
  attempts: z.number(),
  files: z.array(proofFileSchema),
  /** Run by a shell at the repository's root. Null when the prover gave no script. */
  command: z.string().nullable(),
  /** What the command printed on the reviewed code. */
  output: z.string(),
  fix: z.array(editSchema),
  /** The issue is reproduced, and the command passes with `fix` applied. */
  fixProved: z.boolean(),
  runs: z.array(proofRunSchema),
  /** A lost call, a limit or the sandbox cut it short. `amicus prove` takes it up again. */
  unfinished: z.boolean().optional(),
});
export type Proof = z.infer<typeof proofSchema>;
