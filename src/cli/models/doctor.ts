import type { Doctor, DoctorCheck } from '../../domain/documents/setup/doctor.ts';
import { formatNote } from '../../domain/notes.ts';
import { oneLine, paragraphs, plural } from '../../domain/text/plain.ts';
import { runDoctor } from '../../features/doctor/doctor.ts';
import { colours } from '../colours.ts';
import type { Invocation } from '../command.ts';
import { printResult } from '../output.ts';
import type { doctorFlags } from './flags.ts';

const MARKS = { ok: colours.green('✓'), warn: colours.yellow('!'), error: colours.red('✗') };

function describeDoctor({ version, checks, degrades = [] }: Doctor): string {
  const width = Math.max(...checks.map(({ name }) => name.length));
  const lines = checks.flatMap(({ name, status, message, hint }) => [
    `${MARKS[status]} ${name.padEnd(width)}  ${oneLine(message)}`,
    ...(hint ? [`${' '.repeat(width + 4)}→ ${oneLine(hint)}`] : []),
  ]);
  const count = (wanted: DoctorCheck['status']): number => checks.filter(({ status }) => status === wanted).length;
  const summary = `amicus ${version}: ${plural(count('error'), 'error')}, ${plural(count('warn'), 'warning')}.`;
  return paragraphs(degrades.map(formatNote).join('\n'), lines.join('\n'), summary);
}

export async function doctor({ flags }: Invocation<typeof doctorFlags>): Promise<number> {
  const report = await runDoctor({ project: flags.cwd, fix: flags.fix });
  printResult(report, flags.json, describeDoctor);
  return report.ok ? 0 : 1;
}
