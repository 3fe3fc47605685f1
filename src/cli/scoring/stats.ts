import type { CouncilStats, ModelStats } from '../../domain/documents/scoring/council-stats.ts';
import { formatDollars, formatRank } from '../../domain/text/format.ts';
import { plural } from '../../domain/text/plain.ts';
import { councilStats } from '../../features/scoring/stats.ts';
import { colours } from '../colours.ts';
import { printNotice, printResult } from '../output.ts';
import { formatTable } from '../table.ts';

function percent(rate: number | null): string {
  return rate === null ? '—' : `${Math.round(rate * 100)}%`;
}

function cellsOf(stats: ModelStats): string[] {
  return [
    stats.model,
    `${stats.runs}${stats.lowN ? '*' : ''}`,
    formatRank(stats.avgStreetCredPeersOnly),
    percent(stats.lifetimeConfirmRate),
    percent(stats.lifetimeFactErrorRate),
    `${stats.soleIssues}`,
    `${stats.accepted}`,
    `${stats.denied}`,
    stats.costPerAccepted === null ? '—' : formatDollars(stats.costPerAccepted),
    Object.entries(stats.conformance)
      .map(([value, count]) => `${count} ${value}`)
      .join(', '),
    stats.aliases.filter((alias) => alias !== stats.model).join(', '),
  ];
}

function describeStats({ models }: CouncilStats): string {
  if (models.length === 0) return 'No council has been recorded yet. Run one with amicus review or amicus council run.';
  const key = [
    'Rank is the mean position that peers gave its reviews; lower is better.',
    'Confirmed and disputed are shares of the findings that it raised.',
    'Alone counts the issues that no other model raised. Accepted and denied are your decisions on those that it raised.',
    'Per accepted is all that it has cost, divided by the accepted issues.',
    ...(models.some((stats) => stats.lowN) ? ['* Under 3 runs: too few to go by.'] : []),
  ];
  const head = [
    'Model',
    'Runs',
    'Rank',
    'Confirmed',
    'Disputed',
    'Alone',
    'Accepted',
    'Denied',
    'Per accepted',
    'Replies',
    'Aliases',
  ];
  return `${formatTable(head, models.map(cellsOf))}\n\n${colours.dim(key.join('\n'))}`;
}

export function runStats(flags: { json?: boolean }): number {
  const stats = councilStats();
  if (stats.skippedLines) {
    printNotice(`Skipped ${plural(stats.skippedLines, 'unreadable line')} of the council ledger.`);
  }
  printResult(stats, flags.json, describeStats);
  return 0;
}
