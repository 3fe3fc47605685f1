import type { ReviewValidation } from '../../domain/documents/scoring/review-validation.ts';
import { SEVERITIES } from '../../domain/scoring/scales.ts';
import { oneLine, plural } from '../../domain/text/plain.ts';
import { validateReviewFile } from '../../features/scoring/validate.ts';
import { colours } from '../colours.ts';
import { printResult } from '../output.ts';

function describeValidation({ ok, findings, errors, mendable }: ReviewValidation): string {
  if (ok) {
    const counts = SEVERITIES.flatMap((severity) => {
      const count = findings.filter((finding) => finding.severity === severity).length;
      return count > 0 ? `${count} ${severity}` : [];
    });
    const bySeverity = counts.length > 0 ? ` (${counts.join(', ')})` : '';
    return `${colours.green('Valid')}: ${plural(findings.length, 'finding')}${bySeverity}.`;
  }
  return [
    `${colours.red('Not valid')}: ${plural(errors.length, 'error')}.`,
    ...errors.map(({ code, detail }) => `  ${code}  ${oneLine(detail)}`),
    mendable
      ? 'A council would correct this by itself, with no call to a model.'
      : 'End the review with a ```json block of {overall, findings: [{id, severity, claim, location, rationale}]}.',
  ].join('\n');
}

export function runValidate(file: string, flags: { json?: boolean }): number {
  const validation = validateReviewFile(file);
  printResult(validation, flags.json, describeValidation);
  return validation.ok ? 0 : 2;
}
