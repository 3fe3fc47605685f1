import { groupBy } from '../../domain/collections.ts';
import type { LiveDocument, LiveLeg } from '../../domain/documents/runs/live.ts';
import { badArgs } from '../../domain/errors.ts';
import { formatNote } from '../../domain/notes.ts';
import { headlineOf } from '../../domain/scoring/headline.ts';
import { oneLine } from '../../domain/text/plain.ts';
import { getStatus } from '../../features/observe/status.ts';
import { print, printJson } from '../output.ts';
import { runTable } from './run-table.ts';
import { screenOf } from './screen.ts';

function remedyLines(legs: readonly LiveLeg[]): string[] {
  return [...groupBy(legs, ({ remedy }) => remedy)].flatMap(([remedy, alike]) =>
    remedy ? `${alike.map((leg) => leg.modelInput ?? leg.model).join(', ')}: ${remedy}` : [],
  );
}

/** What goes beneath the table, uncut: the verdict, what went wrong, and the next step. */
export function outcomeLines(document: LiveDocument): string[] {
  const council = document.type === 'council-run' ? document : undefined;
  const headline = headlineOf(council?.overallVerdict, council?.gate?.status);
  const lines = [
    ...(council?.degrades.map(formatNote) ?? []),
    headline && `${council?.intent ? 'Answer' : 'Verdict'}: ${headline}`,
    council?.gate && `Gate: ${council.gate.status}`,
    // A council's notes carry its legs' remedies.
    ...(document.type === 'wave' ? remedyLines(document.legs) : []),
    document.reason,
    document.recovery,
  ];
  return lines.flatMap((line) => (line ? oneLine(line) : []));
}

export async function printStatus(document: LiveDocument): Promise<void> {
  print([runTable(document, await screenOf(process.stdout)), ...outcomeLines(document)].join('\n'));
}

export async function status(
  given: string | undefined,
  flags: { wave?: string; json?: boolean; cwd?: string },
): Promise<number> {
  const id = given ?? flags.wave;
  if (id === undefined || id !== (flags.wave ?? id)) {
    throw badArgs('amicus status needs one id.', 'Run amicus list to see the ids.');
  }
  const document = getStatus({ id, project: flags.cwd, allLegs: !flags.json });
  if (flags.json) printJson(document);
  else await printStatus(document);
  return 0;
}
