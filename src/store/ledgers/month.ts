// What a calendar month has used of the monthly budget, as every process that shares the config directory sees it.
import { join } from 'node:path';
import { type LedgerRow, textIn } from '../../domain/spend/rows.ts';
import { appendJsonLines, parseJsonLine } from '../files/jsonl.ts';
import { LineTail } from '../files/line-tail.ts';
import { makePrivateDir } from '../files/write.ts';
import { configDir, spendLedgerPath } from '../paths.ts';

/** A call's worst case before it is made, then what it cost. `rowId` names its row in the spend ledger. */
type Line = { hold: string; usd: number } | { settle: string; usd: number; rowId?: string | undefined };

/** As `2026-12`, in UTC like the ledger's times. */
export function monthOf(timeMs: number): string {
  return new Date(timeMs).toISOString().slice(0, 7);
}

function dollars(value: unknown): number {
  return typeof value === 'number' && value > 0 ? value : 0;
}

/**
 * Joins the spend ledger with the month's file of reservations. That file is only appended to, so its order is the
 * same for every process and settles a race without a lock. A reservation whose process was killed stays counted.
 */
export class MonthLedger {
  readonly month: string;
  readonly #path: string;
  readonly #ledger = new LineTail(spendLedgerPath());
  readonly #reservations: LineTail;
  readonly #holds = new Map<string, number>();
  /** A call can be in both files, and counts once. */
  readonly #countedRows = new Set<string>();
  #spentUsd = 0;

  constructor(month: string) {
    this.month = month;
    this.#path = join(configDir(), 'budget', `${month}.jsonl`);
    this.#reservations = new LineTail(this.#path);
  }

  usage(): { spentUsd: number; heldUsd: number } {
    this.#read();
    return { spentUsd: this.#spentUsd, heldUsd: this.#heldUsd };
  }

  /** Reserves `usd`, unless what was spent and reserved before it leaves too little of `limitUsd`. */
  hold(id: string, usd: number, limitUsd: number): boolean {
    this.#append({ hold: id, usd });
    let fits = false;
    this.#read((held) => {
      // The margin is for rounding, since a reservation may be cut to exactly what is left.
      if (held === id) fits = this.#spentUsd + this.#heldUsd <= limitUsd + 1e-9;
    });
    if (!fits) this.settle(id, 0);
    return fits;
  }

  settle(id: string, usd: number, rowId?: string): void {
    this.#append({ settle: id, usd, rowId });
  }

  get #heldUsd(): number {
    return [...this.#holds.values()].reduce((sum, usd) => sum + usd, 0);
  }

  #append(line: Line): void {
    makePrivateDir(join(configDir(), 'budget'));
    appendJsonLines(this.#path, [line]);
  }

  #count(usd: number, rowId: string): void {
    if (usd === 0 || this.#countedRows.has(rowId)) return;
    if (rowId) this.#countedRows.add(rowId);
    this.#spentUsd += usd;
  }

  #read(onHold?: (id: string) => void): void {
    this.#ledger.read((text) => {
      const row = text.includes(this.month) ? parseJsonLine<LedgerRow>(text.trim()) : undefined;
      if (row && textIn(row.ts).startsWith(this.month)) this.#count(dollars(row.cost?.amount), textIn(row.id));
    });
    this.#reservations.read((text) => {
      const line = parseJsonLine<Line>(text);
      if (line && 'hold' in line) {
        this.#holds.set(line.hold, dollars(line.usd));
        onHold?.(line.hold);
      } else if (line) {
        this.#holds.delete(line.settle);
        this.#count(dollars(line.usd), textIn(line.rowId));
      }
    });
  }
}
