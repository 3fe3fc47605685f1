import type { SpendBucket, SpendDocument } from '../../domain/documents/spend/spend.ts';
import type { Cost } from '../../domain/documents/spend/usage.ts';
import type { SpendGrouping } from '../../domain/spend/names.ts';
import { groupKey, hasFailed, type LedgerRow, textIn } from '../../domain/spend/rows.ts';
import { storedStatus } from '../../domain/stored-runs.ts';
import { NO_TOKENS } from '../../domain/usage.ts';

const MAX_ROWS = 1000;

type Bucket = SpendBucket & { label?: string };

function emptyBucket(): Bucket {
  return {
    amount: 0,
    tokens: { ...NO_TOKENS },
    runs: 0,
    unpricedRows: 0,
    sourceMix: { reported: 0, estimated: 0, unknown: 0 },
  };
}

function count(value: unknown): number {
  return typeof value === 'number' ? value : 0;
}

// It adds in place, since it runs for each row of a ledger that may have millions.
function addRow(bucket: Bucket, { cost, tokens }: LedgerRow): void {
  bucket.runs++;
  if (typeof cost?.amount === 'number' && cost.source !== 'unknown') {
    bucket.amount = (bucket.amount ?? 0) + cost.amount;
    if (cost.cacheSaved) bucket.cacheSaved = (bucket.cacheSaved ?? 0) + count(cost.cacheSaved);
    if (cost.source === 'reported') bucket.sourceMix.reported++;
    else bucket.sourceMix.estimated++;
  } else {
    bucket.unpricedRows++;
    bucket.sourceMix.unknown++;
    if (bucket.runs === 1) bucket.amount = null;
  }
  if (!tokens) return;
  bucket.tokens.input += count(tokens.input);
  bucket.tokens.output += count(tokens.output);
  bucket.tokens.reasoning += count(tokens.reasoning);
  bucket.tokens.cacheRead += count(tokens.cacheRead);
  bucket.tokens.cacheWrite += count(tokens.cacheWrite);
}

function addTo(buckets: Map<string, Bucket>, key: string, row: LedgerRow): Bucket {
  let bucket = buckets.get(key);
  if (!bucket) {
    bucket = emptyBucket();
    buckets.set(key, bucket);
  }
  addRow(bucket, row);
  return bucket;
}

function dearestFirst(buckets: Map<string, Bucket>): [string, Bucket][] {
  return [...buckets].sort(([, a], [, b]) => (b.amount ?? 0) - (a.amount ?? 0) || b.runs - a.runs);
}

/** A bucket's amount for display. Unpriced rows make it a lower bound, and a lower bound of zero says nothing. */
export function bucketCost({ amount, unpricedRows, sourceMix }: SpendBucket): Pick<Cost, 'amount' | 'source'> {
  if (!amount && unpricedRows > 0) return { amount: null, source: 'unknown' };
  return { amount, source: unpricedRows + sourceMix.estimated > 0 ? 'mixed' : 'reported' };
}

/** Adds up rows as they stream past, and holds none but the newest. */
export class SpendTotals {
  readonly #grouping: SpendGrouping;
  readonly #total = emptyBucket();
  readonly #wasted = emptyBucket();
  readonly #byModel = new Map<string, Bucket>();
  readonly #byStatus = new Map<string, Bucket>();
  readonly #groups = new Map<string, Bucket>();
  /** A ring, when rows are wanted. */
  readonly #newest: LedgerRow[] | undefined;

  constructor(grouping: SpendGrouping, keepRows: boolean) {
    this.#grouping = grouping;
    this.#newest = keepRows ? [] : undefined;
  }

  add(row: LedgerRow): void {
    if (this.#newest) this.#newest[this.#total.runs % MAX_ROWS] = row;
    addRow(this.#total, row);
    addTo(this.#byModel, groupKey(row, 'model'), row);
    if (this.#grouping !== 'model') {
      const group = addTo(this.#groups, groupKey(row, this.#grouping), row);
      if (this.#grouping === 'council' && row.councilRunId && row.councilName) group.label = textIn(row.councilName);
    }
    if (!hasFailed(row)) return;
    addRow(this.#wasted, row);
    addTo(this.#byStatus, storedStatus(textIn(row.status)), row);
  }

  result(): Pick<SpendDocument, 'total' | 'byModel' | 'groupBy' | 'groups' | 'wasted' | 'rows' | 'rowsTruncated'> {
    const groups = this.#grouping === 'model' ? this.#byModel : this.#groups;
    const oldest = this.#total.runs % MAX_ROWS;
    return {
      total: this.#total,
      byModel: dearestFirst(this.#byModel).map(([model, bucket]) => ({ model, ...bucket })),
      groupBy: this.#grouping,
      groups: dearestFirst(groups).map(([key, bucket]) => ({ key, ...bucket })),
      wasted: { ...this.#wasted, byStatus: Object.fromEntries(dearestFirst(this.#byStatus)) },
      ...(this.#newest && {
        rows: [...this.#newest.slice(oldest), ...this.#newest.slice(0, oldest)],
        rowsTruncated: this.#total.runs > MAX_ROWS,
      }),
    };
  }
}
