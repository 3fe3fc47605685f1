import type { CouncilStats } from '../../domain/documents/scoring/council-stats.ts';
import { modelStatsOf } from '../../domain/scoring/stats.ts';
import { readCouncilRows, readDecisionRows } from '../../store/ledgers/council.ts';

/** How each model has done across the councils in the ledger. */
export function councilStats(): CouncilStats {
  const { rows, skippedLines } = readCouncilRows();
  const models = modelStatsOf(rows, readDecisionRows());
  return { schemaVersion: 2, type: 'council-stats', models, ...(skippedLines > 0 && { skippedLines }) };
}
