import type { CleanDocument, CleanedRun } from '../../domain/documents/runs/clean.ts';
import { oneLine, plural } from '../../domain/text/plain.ts';
import { MEGABYTE } from '../../domain/units.ts';
import { cleanRuns } from '../../features/clean/clean.ts';
import { layOut, screenOf } from '../observe/screen.ts';
import { canAsk } from '../onboarding/terminal.ts';
import { print, printJson, printNotice } from '../output.ts';

interface CleanFlags {
  cwd?: string;
  'older-than'?: string;
  unfinished?: boolean;
  'dry-run'?: boolean;
  yes?: boolean;
  json?: boolean;
}

function total(runs: readonly CleanedRun[]): string {
  const bytes = runs.reduce((sum, run) => sum + run.bytes, 0);
  const size = bytes < MEGABYTE ? `${Math.ceil(bytes / 1000)} KB` : `${(bytes / MEGABYTE).toFixed(1)} MB`;
  const sessions = runs.reduce((sum, run) => sum + run.sessions, 0);
  return `${plural(runs.length, 'run')} with ${plural(sessions, 'session')} (${size})`;
}

async function describePlan({ runs, unfinished, olderThanDays }: CleanDocument): Promise<string> {
  const cells = runs.map(({ id, status, endedAt, title }) =>
    [id, status, endedAt.slice(0, 10), title].map((text) => ({ text: oneLine(text) })),
  );
  const lines = [
    runs.length === 0
      ? `No finished run is older than ${plural(olderThanDays, 'day')}. Choose another age with --older-than.`
      : `To remove: ${total(runs)}`,
    ...layOut(cells, [{}, {}, {}, { least: 12 }], await screenOf(process.stdout)),
    ...runs.flatMap(({ id, kept }) =>
      kept.length > 0 ? oneLine(`The decisions on ${id} stay: ${kept.join(', ')}`) : [],
    ),
  ];
  if (unfinished.length > 0) {
    lines.push(
      `Kept: ${plural(unfinished.length, 'unfinished run')}, which can be resumed. Add --unfinished to remove such runs.`,
    );
  }
  return lines.join('\n');
}

async function askToRemove(): Promise<boolean> {
  const [{ confirm }, { answerTo, ON_STDERR }] = await Promise.all([
    import('@clack/prompts'),
    import('../onboarding/prompts.ts'),
  ]);
  return answerTo(confirm({ message: 'Remove them?', initialValue: false, ...ON_STDERR }));
}

export async function clean(flags: CleanFlags): Promise<number> {
  const document = await cleanRuns({
    project: flags.cwd,
    olderThan: flags['older-than'],
    unfinished: flags.unfinished,
    async confirm(plan) {
      if (!flags.json) print(await describePlan(plan));
      if (plan.runs.length === 0 || flags['dry-run']) return false;
      if (flags.yes) return true;
      if (canAsk() && !flags.json) return askToRemove();
      printNotice('Nothing was removed. Add --yes to remove them.');
      return false;
    },
  });
  if (flags.json) printJson(document);
  else if (document.removed) print(`Removed ${total(document.runs)}. The ledgers are unchanged.`);
  return 0;
}
