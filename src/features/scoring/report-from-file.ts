import * as z from 'zod';
import { runStatSchema } from '../../domain/documents/council/run-stat.ts';
import { runDocumentSchema } from '../../domain/documents/runs/run.ts';
import { readUserJson } from '../../store/files/user-json.ts';
import { type ReportFormat, renderVerdict } from '../report/render-report.ts';
import type { ReportWave } from '../report/view/legs.ts';
import { conform } from './conform.ts';
import { loadVerdict } from './verdict.ts';

export interface ReportOptions {
  /** A verdict.json, or a tally.json. */
  verdictFile: string;
  /** A wave.json, for the legs' times and costs where the verdict has none. */
  waveFile?: string;
  /** `md` by default. */
  format?: ReportFormat;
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
  return renderVerdict(loadVerdict(verdictFile), format, waveFile === undefined ? undefined : loadWave(waveFile));
}
