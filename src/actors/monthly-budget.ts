import { messageOf } from '../domain/errors.ts';
import { formatDollars } from '../domain/text/format.ts';
import { loadConfig } from '../store/config/config.ts';
import { MonthLedger, monthOf } from '../store/ledgers/month.ts';
import { randomHex } from '../store/random.ts';
import type { SharedBudget } from './budget.ts';

/** One run's view of `monthlyBudget` in config.json, if that is set. If its files cannot be used, nothing is left of it. */
export function monthlyBudget(onNotice?: (text: string) => void): SharedBudget | undefined {
  const limitUsd = loadConfig().monthlyBudget;
  if (limitUsd === undefined) return undefined;
  const holds = new Map<string, string>();
  let ledger = new MonthLedger(monthOf(Date.now()));
  let hasWarned = false;

  function warn(text: string): void {
    if (!hasWarned) onNotice?.(text);
    hasWarned = true;
  }

  function withLedger<Result>(otherwise: Result, use: () => Result): Result {
    // A chat can stay open into the next month.
    if (ledger.month !== monthOf(Date.now())) ledger = new MonthLedger(monthOf(Date.now()));
    try {
      return use();
    } catch (error) {
      warn(`The monthly budget cannot be kept, so no paid call is made: ${messageOf(error)}`);
      return otherwise;
    }
  }

  return {
    leftUsd: () =>
      withLedger(0, () => {
        const { spentUsd, heldUsd } = ledger.usage();
        return limitUsd - spentUsd - heldUsd;
      }),
    hold(legId, usd) {
      const id = randomHex(16);
      const isHeld = withLedger(false, () => ledger.hold(id, usd, limitUsd));
      if (isHeld) holds.set(legId, id);
      return isHeld;
    },
    settle(legId, chargeUsd, rowId) {
      const id = holds.get(legId);
      holds.delete(legId);
      if (id) withLedger(undefined, () => ledger.settle(id, chargeUsd, rowId));
    },
    onLimiting: () =>
      warn(
        `The monthly budget of ${formatDollars(limitUsd)} is nearly used up, so calls may be shortened or left out. See amicus spend, or raise monthlyBudget in config.json.`,
      ),
  };
}
