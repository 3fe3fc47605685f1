import * as z from 'zod';
import { runStatSchema } from '../../domain/documents/council/run-stat.ts';
import { runDocumentSchema } from '../../domain/documents/runs/run.ts';
import { readUserJson } from '../../store/files/user-json.ts';
import { packageVersion } from '../../store/install.ts';
import { conform } from '../scoring/conform.ts';
import { loadVerdict } from '../scoring/verdict.ts';
import type { ReportWave } from './view/legs.ts';

export interface ReportOptions {
  /** A verdict.json, or a tally.json. */
  verdictFile: string;
  /** A wave.json, for the legs' times and costs where the verdict has none. */
  waveFile?: string;
  /** `md` by default. */
  format?: 'md' | 'html' | 'sarif';
}

// Looser than a wave that amicus writes now, so that an older one is read too.
const reportWaveSchema = z.object({
  durationMs: z.number().nullable(),
  legs: z.array(
    runDocumentSchema
      .pick({ taskId: true, waveId: true, model: true, modelInput: true, createdAt: true, durationMs: true })
      .extend(runStatSchema.pick({ status: true, usage: true }).shape),
  ),
});

function loadWave(path: string): ReportWave {
  return conform(reportWaveSchema, readUserJson(path, 'The wave'), `The wave ${path}`, 'Pass a wave’s wave.json.');
}

export async function councilReport({ verdictFile, waveFile, format = 'md' }: ReportOptions): Promise<string> {
  const verdict = loadVerdict(verdictFile);
  const wave = waveFile === undefined ? undefined : loadWave(waveFile);
  if (format === 'sarif') return (await import('./sarif.ts')).renderSarif(verdict, packageVersion());
  if (format === 'html') return (await import('./html.ts')).renderHtml(verdict, wave);
  return (await import('./markdown.ts')).renderMarkdown(verdict, wave);
}
