import type { Config } from '../../domain/config/config.ts';
import type { MonthlyBudgetStatus } from '../../domain/documents/spend/spend.ts';
import { MonthLedger, monthOf } from '../../store/ledgers/month.ts';

/** Undefined when config.json sets no monthly budget. */
export function monthlyBudgetStatus({ monthlyBudget: limit }: Config): MonthlyBudgetStatus | undefined {
  if (limit === undefined) return undefined;
  const ledger = new MonthLedger(monthOf(Date.now()));
  const { spentUsd: spent, heldUsd: reserved } = ledger.usage();
  return { month: ledger.month, limit, spent, reserved, left: Math.max(0, limit - spent - reserved) };
}
