import { h } from 'preact';
import { renderToString } from 'preact-render-to-string';
import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { ReportPage } from './components/report-page.tsx';
import type { ReportWave } from './view/legs.ts';
import { reportView } from './view/report.ts';

/** One file with no script in it, which loads nothing. */
export function renderHtml(verdict: Verdict, wave?: ReportWave): string {
  return `<!doctype html>\n${renderToString(h(ReportPage, { view: reportView(verdict, wave) }))}\n`;
}
