import type { RunStat } from '../../../domain/documents/council/run-stat.ts';
import type { RunDocument } from '../../../domain/documents/runs/run.ts';
import type { Cost } from '../../../domain/documents/spend/usage.ts';
import { oneLine } from '../../../domain/text/plain.ts';
import type { Namer } from './seats.ts';

type WaveLeg = Pick<RunDocument, 'taskId' | 'waveId' | 'model' | 'modelInput' | 'createdAt' | 'durationMs'> &
  Pick<RunStat, 'status' | 'usage'>;

/** What a report reads of a wave document. */
export interface ReportWave {
  durationMs: number | null;
  legs: WaveLeg[];
}

export interface LegView {
  seat: string;
  role: string;
  status: string;
  /** Empty when the reply had the shape that was asked for. */
  conformance: string;
  /** From the start of the first leg. */
  offsetMs: number;
  durationMs: number | null;
  cost: Cost | undefined;
  partlyUnpriced?: boolean;
}

function isRowOf(leg: WaveLeg, row: RunStat): boolean {
  if (row.legId) return row.legId === leg.taskId;
  const sameWave = row.waveId ? row.waveId === leg.waveId : !row.wasChair;
  return sameWave && (row.model === leg.modelInput || row.model === leg.model);
}

/** A wave fills in what the verdict's rows lack, and adds the legs that have no row. No leg counts twice. */
function withWave(runStats: RunStat[], wave: ReportWave): RunStat[] {
  const rows = runStats.map((row) => ({ ...row }));
  for (const leg of wave.legs) {
    const { status, durationMs, usage } = leg;
    const model = leg.modelInput ?? leg.model ?? leg.taskId;
    const known = rows.find((row) => isRowOf(leg, row));
    const row = known ?? { model, wasChair: false, conformance: 'none', status, durationMs, usage };
    if (!known) rows.push(row);
    row.legId = leg.taskId;
    row.usage ??= usage;
    row.durationMs ??= durationMs;
    row.startedAt ??= leg.createdAt ?? undefined;
    if (row.status === 'unknown') row.status = status;
  }
  return rows;
}

export function legViews(runStats: RunStat[], wave: ReportWave | undefined, name: Namer): LegView[] {
  const rows = wave ? withWave(runStats, wave) : runStats;
  const starts = rows.map((row) => Date.parse(row.startedAt ?? ''));
  const firstStart = starts.filter(Number.isFinite).reduce((first, start) => Math.min(first, start), Infinity);
  return rows
    .map((row, index) => ({
      seat: name(row.seat ?? row.model),
      role: oneLine(row.role ?? (row.wasChair ? 'chair' : 'seat')) + (row.part ? `, part ${row.part}` : ''),
      status: oneLine(row.status),
      conformance: ['repaired', 'unstructured'].includes(row.conformance) ? row.conformance : '',
      offsetMs: (starts[index] ?? Number.NaN) - firstStart || 0,
      durationMs: row.durationMs,
      cost: row.usage?.cost,
      partlyUnpriced: row.partlyUnpriced,
    }))
    .sort((first, second) => first.offsetMs - second.offsetMs);
}
