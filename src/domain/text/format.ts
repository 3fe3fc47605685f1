import type { Cost } from '../documents/spend/usage.ts';
import { MINUTE_MS } from '../units.ts';

/** `~` marks an estimate, `?` an unknown cost and `—` no cost at all. */
export function formatCost(cost: Pick<Cost, 'amount' | 'source'> | null | undefined): string {
  if (!cost) return '—';
  if (cost.amount === null || cost.source === 'unknown') return '?';
  return `${cost.source === 'reported' ? '' : '~'}${formatDollars(cost.amount)}`;
}

export function formatDollars(amount: number): string {
  return `$${amount.toFixed(amount < 1 ? 4 : 2)}`;
}

/** As in "5m 0s". */
export function formatElapsed(durationMs: number): string {
  const seconds = Math.max(0, Math.floor(durationMs / 1000));
  return `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
}

/** Tenths of a second below a minute, where they still matter. */
export function formatDuration(durationMs: number): string {
  return durationMs < MINUTE_MS ? `${(durationMs / 1000).toFixed(1)}s` : formatElapsed(durationMs);
}

/** As in 950, 12.3k or 4.1M. */
export function formatCount(count: number): string {
  if (count < 1000) return String(count);
  const [divisor, unit] = count < 999_500 ? [1e3, 'k'] : count < 999_500_000 ? [1e6, 'M'] : [1e9, 'G'];
  return `${(count / divisor).toFixed(count < 99.95 * divisor ? 1 : 0)}${unit}`;
}

export function formatRank(rank: number | null): string {
  return rank === null ? '—' : rank.toFixed(2);
}

/** As in "saved ~$0.12". Undefined when the cache changed no price. */
export function formatCacheSaving(saved: number | undefined): string | undefined {
  return saved ? `${saved > 0 ? 'saved' : 'cost an extra'} ~${formatDollars(Math.abs(saved))}` : undefined;
}
