import type { SpendFilters } from '../documents/spend/spend.ts';
import type { SpendRow } from '../documents/spend/spend-row.ts';
import type { SpendGrouping } from './names.ts';

/** A row of any age: those of amicus 4.x may lack any field. */
export type LedgerRow = Partial<SpendRow>;

const UNATTRIBUTED = '(unattributed)';

/** A field that is not text counts as missing. */
export function textIn(field: unknown): string {
  return typeof field === 'string' ? field : '';
}

/** A row with no status says nothing about how its call ended. */
export function hasFailed(row: LedgerRow): boolean {
  return textIn(row.status) !== '' && row.status !== 'complete';
}

export function matchesFilters(row: LedgerRow, filters: SpendFilters, sinceMs: number | null): boolean {
  const { wave, council, project, model, op, failed } = filters;
  return (
    (sinceMs === null || Date.parse(textIn(row.ts)) >= sinceMs) &&
    (wave === undefined || row.waveId === wave) &&
    (council === undefined || row.councilRunId === council || row.councilName === council) &&
    (project === undefined || row.project === project) &&
    (model === undefined || textIn(row.model).startsWith(model)) &&
    (op === undefined || row.op === op) &&
    (!failed || hasFailed(row))
  );
}

const KEYS: Record<SpendGrouping, (row: LedgerRow) => unknown> = {
  model: (row) => row.model,
  wave: (row) => row.waveId,
  council: (row) => row.councilRunId ?? row.councilName,
  project: (row) => row.project,
  op: (row) => row.op,
  day: (row) => textIn(row.ts).slice(0, 10),
  tag: (row) => row.tag,
};

export function groupKey(row: LedgerRow, grouping: SpendGrouping): string {
  return textIn(KEYS[grouping](row)) || UNATTRIBUTED;
}
