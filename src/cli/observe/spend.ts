import type { Credit } from '../../domain/documents/spend/credit.ts';
import type { MonthlyBudgetStatus, SpendBucket, SpendDocument } from '../../domain/documents/spend/spend.ts';
import type { LedgerRow } from '../../domain/spend/rows.ts';
import { storedUsage } from '../../domain/stored-runs.ts';
import { formatCacheSaving, formatCost, formatCount, formatDollars } from '../../domain/text/format.ts';
import { oneLine, plural } from '../../domain/text/plain.ts';
import { totalTokens } from '../../domain/usage.ts';
import { getSpend, type SpendOptions } from '../../features/spend/spend.ts';
import { bucketCost } from '../../features/spend/totals.ts';
import { print, printJson } from '../output.ts';
import { type Cell, layOut, type Screen, screenOf, statusPaint } from './screen.ts';

const BAR_COLUMNS = 20;
const PART_BLOCKS = ' ▏▎▍▌▋▊▉';

function bar(share: number, width: number): string {
  const eighths = share > 0 ? Math.max(1, Math.round(share * width * 8)) : 0;
  return `${'█'.repeat(Math.floor(eighths / 8))}${PART_BLOCKS.charAt(eighths % 8)}`.trimEnd();
}

function titles(texts: readonly string[], screen: Screen): Cell[] {
  return texts.map((text) => ({ text, paint: screen.colours.dim }));
}

function groupTable({ groups, groupBy }: SpendDocument, screen: Screen): string[] {
  const dearest = groups[0]?.amount || 1;
  const barWidth = Math.min(BAR_COLUMNS, Math.floor(screen.columns / 5));
  const ordered = groupBy === 'day' ? groups.toSorted((a, b) => (a.key < b.key ? -1 : 1)) : groups;
  const rows = ordered.map((group) => [
    { text: oneLine(group.label ? `${group.key} ${group.label}` : group.key) },
    { text: formatCost(bucketCost(group)) },
    { text: String(group.runs) },
    ...(screen.columns < 60 ? [] : [{ text: formatCount(totalTokens(group.tokens)) }]),
    { text: bar((group.amount ?? 0) / dearest, barWidth), paint: screen.colours.cyan },
  ]);
  const figures = screen.columns < 60 ? ['COST', 'CALLS'] : ['COST', 'CALLS', 'TOKENS'];
  const columns = [{ least: 10 }, ...figures.map(() => ({ right: true })), {}];
  return layOut([titles([groupBy.toUpperCase(), ...figures], screen), ...rows], columns, screen);
}

function rowTable(rows: readonly LedgerRow[], screen: Screen): string[] {
  const cell = (value: unknown): Cell => ({ text: oneLine(String(value ?? '—')) });
  const cells = rows.map((row) => [
    cell(
      String(row.ts ?? '—')
        .slice(0, 16)
        .replace('T', ' '),
    ),
    cell(formatCost(storedUsage(row)?.cost)),
    { ...cell(row.status), paint: row.status ? statusPaint(row.status, screen) : undefined },
    cell(row.taskId),
    cell(row.model),
  ]);
  const columns = [{}, { right: true }, {}, { least: 12 }, { least: 12 }];
  return layOut([titles(['TIME (UTC)', 'COST', 'STATUS', 'ID', 'MODEL'], screen), ...cells], columns, screen);
}

function costOfCalls(bucket: SpendBucket): string {
  return `${formatCost(bucketCost(bucket))} in ${plural(bucket.runs, 'call')}`;
}

function creditLine({ limitRemaining, balance }: Credit): string {
  const figures = [
    balance !== null && `${formatDollars(balance)} in the account`,
    limitRemaining === null ? 'no limit on this key' : `${formatDollars(limitRemaining)} left on this key`,
  ];
  return `OpenRouter credit: ${figures.filter(Boolean).join(', ')}`;
}

function cacheLines({ cacheSaved, tokens: { input, cacheRead, cacheWrite } }: SpendBucket): string[] {
  if (cacheRead + cacheWrite === 0) return [];
  const share = `${Math.round((100 * cacheRead) / (input + cacheRead + cacheWrite))}% of input tokens were cache reads`;
  return [`Cache: ${[formatCacheSaving(cacheSaved), share].filter(Boolean).join('; ')}`];
}

function totalLines({ total, wasted, credit }: SpendDocument): string[] {
  const { reported, estimated, unknown } = total.sourceMix;
  const byStatus = Object.entries(wasted.byStatus).map(
    ([status, bucket]) => `${oneLine(status)} ${costOfCalls(bucket)}`,
  );
  return [
    `Total: ${costOfCalls(total)}, ${formatCount(totalTokens(total.tokens))} tokens`,
    ...cacheLines(total),
    `Sources: ${reported} reported, ${estimated} estimated, ${unknown} unknown`,
    ...(unknown > 0 ? [`The total leaves out ${plural(unknown, 'call')} of unknown cost.`] : []),
    wasted.runs > 0 ? `Wasted: ${costOfCalls(wasted)} (${byStatus.join('; ')})` : 'Wasted: nothing',
    ...(credit ? [creditLine(credit)] : []),
  ];
}

function budgetLine({ month, limit, spent, reserved, left }: MonthlyBudgetStatus): string {
  const held = reserved > 0 ? `, ${formatDollars(reserved)} reserved for calls that are running or were killed` : '';
  return `Monthly budget (${month}): ${formatDollars(spent)} of ${formatDollars(limit)} spent${held}, ${formatDollars(left)} left`;
}

function describeSpend(spend: SpendDocument, screen: Screen): string {
  const { since: _, ...filters } = spend.filters;
  const scope = [
    spend.windowDays === null ? 'all time' : `last ${plural(spend.windowDays, 'day')}`,
    ...Object.entries(filters).flatMap(([name, value]) => (value === true ? name : value ? `${name} ${value}` : [])),
  ];
  const skipped =
    spend.skippedLines > 0 ? [`Skipped ${plural(spend.skippedLines, 'unreadable line')} of the ledger.`] : [];
  const budget = spend.monthlyBudget ? [budgetLine(spend.monthlyBudget)] : [];
  if (spend.total.runs === 0)
    return [oneLine(`No spend recorded (${scope.join(', ')}).`), ...budget, ...skipped].join('\n');
  const truncated = spend.rowsTruncated ? [`These are the newest ${spend.rows?.length} of ${spend.total.runs}.`] : [];
  const blocks = [
    [screen.colours.bold(oneLine(`Spend (${scope.join(', ')})`))],
    ...(spend.rows ? [[...rowTable(spend.rows, screen), ...truncated]] : []),
    groupTable(spend, screen),
    [...totalLines(spend), ...budget, ...skipped],
  ];
  return blocks.map((lines) => lines.join('\n')).join('\n\n');
}

export async function spend(options: SpendOptions, json: boolean | undefined): Promise<number> {
  const document = await getSpend({ ...options, credit: true });
  if (json) printJson(document);
  else print(describeSpend(document, await screenOf(process.stdout)));
  return 0;
}
