import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { badArgs } from '../../domain/errors.ts';
import { packageVersion } from '../../store/install.ts';
import type { ReportWave } from './view/legs.ts';

export const REPORT_FORMATS = ['md', 'html', 'sarif'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

export async function renderVerdict(verdict: Verdict, format: ReportFormat, wave?: ReportWave): Promise<string> {
  if (format === 'sarif' && verdict.intent)
    throw badArgs('SARIF lists defects, and this run answered a question.', 'Choose Markdown or HTML.');
  if (format === 'sarif') return (await import('./sarif.ts')).renderSarif(verdict, packageVersion());
  if (format === 'html') return (await import('./html.ts')).renderHtml(verdict, wave);
  return (await import('./markdown.ts')).renderMarkdown(verdict, wave);
}
