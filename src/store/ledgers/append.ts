// A run's rows for the two ledgers. After a crash nobody knows whether the last ones were written, so `mayExist` looks.
import type { CouncilLedgerRow } from '../../domain/documents/scoring/council-ledger-row.ts';
import type { SpendRow } from '../../domain/documents/spend/spend-row.ts';
import { appendJsonLines } from '../files/jsonl.ts';
import { makePrivateDir } from '../files/write.ts';
import { configDir, spendLedgerPath } from '../paths.ts';
import { appendCouncilRows, readCouncilRows } from './council.ts';

export async function appendSpendRows(rows: readonly SpendRow[], mayExist: boolean): Promise<void> {
  const missing = new Map(rows.map((row) => [row.id, row]));
  if (mayExist) (await import('./spend.ts')).scanSpendLedger((row) => missing.delete(row.id ?? ''));
  if (missing.size === 0) return;
  makePrivateDir(configDir());
  appendJsonLines(spendLedgerPath(), [...missing.values()]);
}

/** A run that is tallied again adds its rows again, and readers take the latest. */
export function appendCouncilLedger(rows: readonly CouncilLedgerRow[], mayExist: boolean): void {
  const [first] = rows;
  const isOfRun = (row: { runId?: unknown; date?: unknown }): boolean =>
    row.runId === first?.runId && row.date === first?.date;
  const latest = mayExist ? readCouncilRows().rows.filter(isOfRun).slice(-rows.length) : [];
  if (JSON.stringify(latest) !== JSON.stringify(rows)) appendCouncilRows(rows);
}
