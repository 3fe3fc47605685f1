import { badArgs } from '../../domain/errors.ts';
import { REPORT_FORMATS, type ReportFormat } from '../../features/report/render-report.ts';
import { councilReport } from '../../features/scoring/report-from-file.ts';
import { print } from '../output.ts';

type ReportFlags = { wave?: string } & { [Format in ReportFormat]?: boolean };

export async function runReport(verdictFile: string, flags: ReportFlags): Promise<number> {
  const [format, second] = REPORT_FORMATS.filter((name) => flags[name]);
  if (second) throw badArgs(`--${format} and --${second} name two formats.`, 'Run the command once for each.');
  print(await councilReport({ verdictFile, waveFile: flags.wave, format }));
  return 0;
}
