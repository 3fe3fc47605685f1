import type { ListRow } from '../../domain/documents/runs/list-row.ts';
import { formatCost } from '../../domain/text/format.ts';
import { oneLine } from '../../domain/text/plain.ts';
import { MINUTE_MS } from '../../domain/units.ts';
import { type ListOptions, listRuns } from '../../features/observe/list.ts';
import { print, printJson, printNotice } from '../output.ts';
import { type Cell, type Column, layOut, type Screen, screenOf, statusPaint } from './screen.ts';

const ROWS_ON_A_TERMINAL = 30;

interface ListColumn extends Column {
  title: string;
  /** Left out on a screen narrower than this. */
  needs?: number;
  text(row: ListRow): string | null | undefined;
}

function age(createdAt: string | null): string {
  const minutes = Math.max(0, Math.floor((Date.now() - Date.parse(createdAt ?? '')) / MINUTE_MS));
  if (Number.isNaN(minutes)) return '';
  if (minutes < 60) return `${minutes}m`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)}h` : `${Math.floor(minutes / (24 * 60))}d`;
}

const COLUMNS: ListColumn[] = [
  { title: 'ID', text: (row) => row.id },
  { title: 'STATUS', text: (row) => row.status },
  { title: 'AGE', right: true, text: (row) => age(row.createdAt) },
  {
    title: 'MODEL',
    least: 14,
    text: (row) =>
      row.model ?? (row.legCount === null ? '' : `${row.type === 'wave' ? 'wave' : 'council'} of ${row.legCount}`),
  },
  { title: 'COST', right: true, needs: 70, text: (row) => row.cost && formatCost(row.cost) },
  { title: 'TAG', least: 8, needs: 60, text: (row) => row.tag },
  { title: 'PROJECT', least: 12, text: (row) => row.project },
  { title: 'TITLE', least: 12, needs: 60, text: (row) => row.title },
];

function listTable(rows: readonly ListRow[], screen: Screen): string {
  const columns = COLUMNS.filter(({ needs = 0, text }) => screen.columns >= needs && rows.some(text));
  const cells = (row: ListRow): Cell[] =>
    columns.map(({ title, text }) => ({
      text: oneLine(String(text(row) ?? '')),
      paint: title === 'STATUS' ? statusPaint(row.status, screen) : undefined,
    }));
  const titles = columns.map(({ title }) => ({ text: title, paint: screen.colours.dim }));
  return layOut([titles, ...rows.map(cells)], columns, screen).join('\n');
}

export async function list({
  json,
  cwd,
  limit,
  ...filters
}: Omit<ListOptions, 'project'> & { json?: boolean; cwd?: string }): Promise<number> {
  // A council has a dozen waves and legs, which would bury the runs that the user started.
  const topLevel = !json && !filters.search && !filters.status;
  const rows = listRuns({ ...filters, project: cwd, limit, withoutCouncilParts: topLevel });
  if (json) printJson(rows);
  else if (rows.length === 0) {
    print(topLevel ? 'There are no runs yet.' : 'No run matches.');
    if (!filters.all) printNotice('That is for this directory. Add --all for the runs of every other.');
  } else {
    const shown = limit === undefined && process.stdout.isTTY ? rows.slice(0, ROWS_ON_A_TERMINAL) : rows;
    print(listTable(shown, await screenOf(process.stdout)));
    if (shown.length < rows.length) printNotice(`… and ${rows.length - shown.length} older; --limit 0 lists all.`);
  }
  return 0;
}
