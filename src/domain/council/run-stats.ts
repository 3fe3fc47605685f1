import type { Conformance, RunStat } from '../documents/council/run-stat.ts';
import type { Seat } from '../documents/council/seat.ts';
import type { LegResult } from '../leg/result.ts';
import { CONFORMANCES } from '../scoring/scales.ts';
import type { ReadReply } from './repair.ts';
import { twinId } from './seats.ts';
import { isAnswer } from './waves.ts';

/** A row for a leg that called its model, and none for one that never did. */
export function legRows(leg: LegResult | undefined, role: string, extra: Partial<RunStat> = {}): RunStat[] {
  if (!leg || leg.calls.length === 0) return [];
  const hasUnpricedCall = leg.calls.some((call) => call.usage.cost.amount === null);
  const row: RunStat = {
    model: leg.seat?.alias ?? leg.modelInput,
    role,
    wasChair: false,
    conformance: 'none',
    status: leg.status,
    durationMs: leg.durationMs,
    usage: leg.usage,
    partlyUnpriced: (hasUnpricedCall && leg.usage.cost.amount !== null) || undefined,
    waveId: leg.waveId ?? undefined,
    legId: leg.legId,
    resolvedModel: leg.model,
    seat: leg.seat && twinId(leg.seat),
    startedAt: leg.startedAt,
    ttftMs: leg.calls.at(-1)?.ttftMs ?? undefined,
  };
  return [{ ...row, ...extra }];
}

export function rowWithoutLeg(seat: Seat, status: string, conformance: Conformance): RunStat {
  const { alias: model, role } = seat;
  return { model, role, wasChair: false, conformance, status, durationMs: null, usage: null, seat: twinId(seat) };
}

/** The row of a speaker's leg, and those of its repairs. */
export function replyRows({ leg, repair }: ReadReply<unknown>, role: string, extra: Partial<RunStat> = {}): RunStat[] {
  const repairs = (repair?.repairs ?? []).flatMap((call) => {
    const accepted = repair?.conformance === 'repaired' && call === repair.repairs.at(-1);
    return legRows(call, 'repair', { conformance: accepted ? 'clean' : isAnswer(call) ? 'unstructured' : 'none' });
  });
  return [...legRows(leg, role, { conformance: repair?.conformance ?? 'none', ...extra }), ...repairs];
}

/** A seat takes the worse of its review and its judging. */
export function withJudging(rows: readonly RunStat[], seat: Seat, judging: Conformance): RunStat[] {
  return rows.map((row) => {
    const isSeatRow = row.role === seat.role && (row.seat ?? row.model) === seat.id;
    const isWorse = CONFORMANCES.indexOf(judging) > CONFORMANCES.indexOf(row.conformance);
    return isSeatRow && isWorse ? { ...row, conformance: judging } : row;
  });
}
