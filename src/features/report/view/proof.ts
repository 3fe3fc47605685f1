import type { Proof, ProofFile, ProofRun } from '../../../domain/documents/scoring/proof.ts';
import { oneLine, plainText } from '../../../domain/text/plain.ts';
import type { Namer } from './seats.ts';

export interface ProofView {
  status: Proof['status'];
  /** As in "not reproduced". */
  label: string;
  reason: string;
  /** What the reader must not conclude from it. */
  caveat: string;
  prover: string;
  files: ProofFile[];
  command: string;
  /** On the reviewed code. */
  output: string;
  /** Each run and its result, as in "reviewed code: failed twice". */
  runs: string[];
}

const LABELS: Record<Proof['status'], string> = {
  reproduced: 'reproduced',
  'not-reproduced': 'not reproduced',
  inconclusive: 'proof inconclusive',
};

const PROOF_CAVEATS: Record<Proof['status'], string> = {
  reproduced: 'A proof shows behaviour, not that it was unintended.',
  'not-reproduced': 'That does not clear the issue: the script may have missed it.',
  inconclusive: 'That says nothing for or against the issue.',
};

const CODE: Record<ProofRun['on'], string> = {
  reviewed: 'reviewed code',
  fix: 'with the fix',
  base: 'at the base',
  'syntax-error': 'control with a syntax error',
  'old-text-in-comment': 'control with the faulty text in a comment',
  'new-text-in-comment': "control with the fix's text in a comment",
};

function runLines(runs: readonly ProofRun[]): string[] {
  const lines = runs.map(({ on, result }) => `${CODE[on]}: ${result.replace('-', ' ')}`);
  return lines[1] && lines[0] === lines[1] ? [`${lines[0]} twice`, ...lines.slice(2)] : lines;
}

export function proofView(proof: Proof, runId: string, name: Namer): ProofView {
  const { status, files, command, output } = proof;
  return {
    status,
    label: LABELS[status],
    reason: oneLine(
      (proof.runId ?? runId) === runId ? proof.reason : `In the earlier review ${proof.runId}: ${proof.reason}`,
    ),
    caveat: PROOF_CAVEATS[status],
    prover: name(proof.prover),
    files: files.map(({ path, content }) => ({ path: oneLine(path), content: plainText(content).trimEnd() })),
    command: plainText(command ?? '').trim(),
    output: plainText(output)
      .replace(/^\s*\n/, '')
      .trimEnd(),
    runs: runLines(proof.runs),
  };
}

/** The status, why, and its caveat. */
export function proofSummary({ label, reason, caveat }: ProofView): string {
  return `${label.charAt(0).toUpperCase()}${label.slice(1)}. ${reason} ${caveat}`;
}
