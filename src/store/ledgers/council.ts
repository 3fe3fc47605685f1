import type { CouncilLedgerRow } from '../../domain/documents/scoring/council-ledger-row.ts';
import type { DecisionLedgerRow } from '../../domain/documents/scoring/decision-ledger-row.ts';
import type { StoredLedgerRow } from '../../domain/scoring/stats.ts';
import { decodeText } from '../../domain/text/decode.ts';
import { appendJsonLines, parseJsonLine, readJsonLines } from '../files/jsonl.ts';
import { readBytesIfPresent } from '../files/read.ts';
import { makePrivateDir } from '../files/write.ts';
import { configDir, councilLedgerPath, decisionLedgerPath } from '../paths.ts';

export function appendCouncilRows(rows: readonly CouncilLedgerRow[]): void {
  if (rows.length === 0) return;
  makePrivateDir(configDir());
  appendJsonLines(councilLedgerPath(), rows);
}

export function appendDecisionRows(rows: readonly DecisionLedgerRow[]): void {
  if (rows.length === 0) return;
  makePrivateDir(configDir());
  appendJsonLines(decisionLedgerPath(), rows);
}

export function readDecisionRows(): DecisionLedgerRow[] {
  return readJsonLines<DecisionLedgerRow>(decisionLedgerPath()).filter(({ models }) => Array.isArray(models));
}

function readLedgerText(): string {
  const bytes = readBytesIfPresent(councilLedgerPath());
  // A crash can leave a run of zeros, which spoils one line and not the file.
  return bytes ? (decodeText(bytes) ?? bytes.toString()) : '';
}

export function readCouncilRows(): { rows: StoredLedgerRow[]; skippedLines: number } {
  const lines = readLedgerText()
    .split('\n')
    .filter((line) => line.trim());
  const rows = lines.map(parseJsonLine<StoredLedgerRow>).flatMap((row) => (typeof row?.model === 'string' ? row : []));
  return { rows, skippedLines: lines.length - rows.length };
}
