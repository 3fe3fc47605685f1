import { compareText, groupBy, meanOf } from '../collections.ts';
import type { CouncilLedgerRow } from '../documents/scoring/council-ledger-row.ts';
import type { ModelStats } from '../documents/scoring/council-stats.ts';
import type { DecisionLedgerRow } from '../documents/scoring/decision-ledger-row.ts';
import { nonBlank } from '../json.ts';

/** The ledger is old and shared, so a row is trusted for nothing but its model. */
export type StoredLedgerRow = { [Field in keyof CouncilLedgerRow]?: unknown } & { model: string };

const FEW_RUNS = 3;

/** Oldest first, without the rows of a run that was tallied again. */
function latestRows(rows: readonly StoredLedgerRow[]): StoredLedgerRow[] {
  const superseded = new Set<string>();
  const seen = new Set<string>();
  const isLatest = (row: StoredLedgerRow): boolean => {
    const runId = nonBlank(row.runId);
    if (!runId) return true;
    // Rows that amicus 4.x wrote are not numbered; there, a row replaces the one for the same model.
    const key = JSON.stringify([runId, row.model, row.resolvedModel]);
    const latest = !superseded.has(runId) && !seen.has(key);
    seen.add(key);
    if (row.row === 0) superseded.add(runId);
    return latest;
  };
  return rows.toReversed().filter(isLatest).reverse();
}

function statsOf(model: string, rows: readonly StoredLedgerRow[], decisions: readonly DecisionLedgerRow[]): ModelStats {
  const numbers = (field: keyof CouncilLedgerRow): number[] =>
    rows.map((row) => row[field]).filter((value) => typeof value === 'number');
  const mean = (field: keyof CouncilLedgerRow): number | null => meanOf(numbers(field));
  const total = (field: keyof CouncilLedgerRow): number => numbers(field).reduce((sum, value) => sum + value, 0);
  const seats = new Set(rows.map((row) => JSON.stringify([row.runId, row.model])));
  const own = decisions.filter(({ runId, models }) =>
    models.some((alias) => seats.has(JSON.stringify([runId, alias]))),
  );
  const accepted = own.filter(({ decision }) => decision === 'accepted' || decision === 'modified').length;
  const runs = new Set(rows.map((row) => nonBlank(row.runId) ?? row)).size;
  const conformances = groupBy(
    rows.flatMap((row) => nonBlank(row.conformance) ?? []),
    (value) => value,
  );
  return {
    model,
    runs,
    lowN: runs < FEW_RUNS,
    avgStreetCredPeersOnly: mean('streetCredPeersOnly'),
    lifetimeConfirmRate: mean('confirmRate'),
    lifetimeFactErrorRate: mean('factErrorRate'),
    soleIssues: total('soleIssues'),
    accepted,
    denied: own.filter(({ decision }) => decision === 'denied').length,
    costPerAccepted: accepted > 0 && numbers('cost').length > 0 ? total('cost') / accepted : null,
    conformance: Object.fromEntries([...conformances].map(([value, all]) => [value, all.length])),
    aliases: [...new Set(rows.map((row) => row.model).reverse())],
    ...(rows.every((row) => !nonBlank(row.resolvedModel)) && { legacy: true }),
  };
}

/** Best standing first. */
export function modelStatsOf(
  rows: readonly StoredLedgerRow[],
  decisions: readonly DecisionLedgerRow[] = [],
): ModelStats[] {
  const latest = [...new Map(decisions.map((row) => [JSON.stringify([row.runId, row.issue]), row])).values()];
  const standing = (stats: ModelStats): number => stats.avgStreetCredPeersOnly ?? Number.MAX_VALUE;
  return [...groupBy(latestRows(rows), (row) => nonBlank(row.resolvedModel) ?? row.model)]
    .map(([model, ofModel]) => statsOf(model, ofModel, latest))
    .sort((a, b) => standing(a) - standing(b) || compareText(a.model, b.model));
}
