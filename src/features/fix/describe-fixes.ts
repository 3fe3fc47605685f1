import type { FixOutcome, FixResult } from '../../domain/documents/scoring/fix.ts';
import { oneLine, paragraphs } from '../../domain/text/plain.ts';

const VERBS: Record<FixOutcome['status'], string> = {
  applied: 'Applied',
  'would-apply': 'Would apply',
  refused: 'Refused',
  skipped: 'Skipped',
};

function describeOutcome({ issue, claim, status, reason, proved, source, files, test }: FixOutcome): string {
  const origin =
    source === 'proof' ? "a prover's fix that no run confirmed" : "a reviewer's suggestion, which was never run";
  const lines = reason
    ? [reason]
    : [
        proved ? 'Proved: its script fails without this fix, and passes with it.' : `Not proved: ${origin}.`,
        files.length > 0 && `Files: ${files.join(', ')}`,
        test && `Test: ${test.files.join(', ')}`,
        test && `Run it with: ${test.command}`,
      ];
  return [
    `${VERBS[status]} ${oneLine(issue)}: ${claim}`,
    ...lines.flatMap((line) => (line ? `  ${oneLine(line)}` : [])),
  ].join('\n');
}

/** What became of each issue, without the patch. */
export function describeFixes({ fixes }: FixResult): string {
  const has = (status: FixOutcome['status']): boolean => fixes.some((fix) => fix.status === status);
  return paragraphs(
    fixes.map(describeOutcome).join('\n'),
    fixes.every(({ status }) => status === 'skipped') && 'There is no fix to apply.',
    has('applied') && 'Read the changes and run your tests. Then review again: amicus review',
    has('refused') && 'A refused fix changes nothing. Make that change by hand, or review the code as it is now.',
  );
}
