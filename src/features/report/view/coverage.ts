import type { Verdict } from '../../../domain/documents/scoring/verdict.ts';
import { filesWith, listFiles } from '../../../domain/material/coverage.ts';
import { oneLine, plural } from '../../../domain/text/plain.ts';

/** Which files the models saw, in one line. Empty for a council on a briefing, which has no files. */
export function describeCoverage({ coverage, gate, parts }: Verdict): string {
  if (!coverage) return '';
  const [unreviewed, excluded] = [filesWith('unreviewed', coverage), filesWith('excluded', coverage)];
  const guessed = coverage.filter(({ reason }) => reason === 'not-utf-8');
  // An inconclusive gate has named these files in its reason.
  const unseen = gate.status === 'inconclusive' ? '' : `: ${listFiles(unreviewed)}`;
  const unchanged = coverage.filter(({ reason }) => reason === 'unchanged').length;
  const sentences = [
    `${filesWith('reviewed', coverage).length} of ${plural(coverage.length, 'file')} reviewed${parts ? `, in ${parts.length} parts` : ''}.`,
    unchanged > 0 && `${unchanged} unchanged since an earlier review, and not sent again.`,
    unreviewed.length > 0 && `${unreviewed.length} unreviewed${unseen}.`,
    guessed.length > 0 && `${guessed.length} read as Windows-1252: ${listFiles(guessed)}.`,
    excluded.length > 0 && `${excluded.length} excluded: ${listFiles(excluded)}.`,
  ];
  return oneLine(sentences.filter(Boolean).join(' '));
}
