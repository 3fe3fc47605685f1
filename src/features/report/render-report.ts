import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { badArgs } from '../../domain/errors.ts';
import { packageVersion } from '../../store/install.ts';
import type { ReportWave } from './view/legs.ts';

export const REPORT_FORMATS = ['md', 'html', 'sarif', 'gitlab', 'rdjson'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

export async function renderVerdict(verdict: Verdict, format: ReportFormat, wave?: ReportWave): Promise<string> {
  if (format === 'md') return (await import('./markdown.ts')).renderMarkdown(verdict, wave);
  if (format === 'html') return (await import('./html.ts')).renderHtml(verdict, wave);
  if (verdict.intent) {
    throw badArgs('That format lists defects, and this run answered a question.', 'Choose Markdown or HTML.');
  }
  if (format === 'gitlab') return (await import('./code-quality.ts')).renderCodeQuality(verdict);
  if (format === 'rdjson') return (await import('./rdjson.ts')).renderRdjson(verdict);
  return (await import('./sarif.ts')).renderSarif(verdict, packageVersion());
}
