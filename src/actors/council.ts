import type { Pause } from '../domain/council/history.ts';
import type { CouncilPlan } from '../domain/council/plan.ts';
import type { CouncilRun, StageRecord } from '../domain/documents/council/council-run.ts';
import type { JournalEntry } from '../domain/documents/council/journal.ts';
import type { Verdict } from '../domain/documents/scoring/verdict.ts';
import { abortExitCode } from '../domain/endings.ts';
import { toAmicusError } from '../domain/errors.ts';
import type { RunScope } from '../domain/leg/records.ts';
import type { Decided } from '../domain/scoring/carry-decisions.ts';
import { type DriveOptions, drive } from './drive.ts';
import { CouncilRecord, wireCouncil } from './effects/council.ts';
import { JOURNAL_FORMAT } from './journal.ts';
import { RunContext } from './run-context.ts';
import type { World } from './world.ts';

export interface CouncilLaunch extends Omit<DriveOptions, 'resumed'> {
  plan: CouncilPlan;
  nonce: string;
  /** Zero is no deadline. */
  deadlineMs: number;
  /** Both are empty unless the run is resumed. */
  earlierJournal?: readonly JournalEntry[];
  earlierStages?: readonly StageRecord[];
  /** When the process before this one, which was killed, was last seen. It writes no event while it waits for a reply. */
  crashedAt?: string;
  /** The run had ended, and is to make its lost calls again. */
  reopens?: boolean;
  /** The run had ended, and is only to prove issues. */
  addsProofs?: boolean;
  decided?: Decided;
  writeReports(verdict: Verdict): Promise<unknown>;
  onNotice?(text: string): void;
}

/** The time from the run's last sign of life until now. */
function pauseBefore(launch: CouncilLaunch, now: string): Pause | undefined {
  const { plan, earlierJournal = [], earlierEvents = [], crashedAt } = launch;
  const lastStart = earlierJournal.findLast((entry) => entry.kind === 'plan');
  if (!lastStart) return undefined;
  const startedAt = lastStart.pause?.to ?? plan.createdAt;
  const seenAt = [startedAt, earlierEvents.at(-1)?.ts ?? startedAt, crashedAt ?? startedAt];
  return { from: new Date(Math.max(...seenAt.map(Date.parse))).toISOString(), to: now };
}

function scopeOf({ plan, nonce, earlierJournal = [], reopens }: CouncilLaunch): RunScope {
  const round = earlierJournal.filter((entry) => entry.kind === 'plan' && entry.reopens).length + (reopens ? 1 : 0);
  const { councilName, tag, pack } = plan.labels;
  return {
    id: plan.runId,
    // A superseded leg counts its calls from 1 again, and its spend rows still need ids of their own.
    nonce: round > 0 ? `${nonce}.${round}` : nonce,
    project: plan.project,
    reviewed: plan.toolsRead,
    excluded: plan.excluded,
    op: 'leg',
    isCouncil: true,
    maxCost: plan.limits.maxCost,
    briefing: `Part of council ${plan.runId}`,
    councilName,
    tag,
    pack,
  };
}

/** Throws, with no call made, if the run directory cannot be written. After that the document holds the outcome. */
export function startCouncil(
  world: World,
  launch: CouncilLaunch,
): { abort(id: string): void; done: Promise<CouncilRun> } {
  const { plan, nonce, deadlineMs, earlierJournal = [], earlierStages = [], onNotice, signal, writeReports } = launch;
  const run = new RunContext(world, scopeOf(launch), earlierJournal);
  const { reopens, addsProofs, decided } = launch;
  const pause = pauseBefore(launch, run.now());
  run.record({ kind: 'plan', format: JOURNAL_FORMAT, nonce, plan, reopens, addsProofs, pause, decided });
  run.throwIfFaulty();
  const record = new CouncilRecord(run, plan, {
    earlierStages,
    onNotice,
    writeReports,
    abortExitCode: () => abortExitCode(signal),
  });
  record.begin();
  const { earlierWaves, isPastParts } = run.journal;
  const spentUsd = run.budget?.spentUsd;
  const input = { plan: { ...plan, earlierWaves }, deadlineMs, earlierWaves, isPastParts, spentUsd };
  const resumed = earlierJournal.length > 0;
  const { actor, abort, done } = drive(run, wireCouncil(run, plan, record), input, { ...launch, resumed });
  const closeAfterDefect = (error: unknown): Promise<CouncilRun> => {
    run.fault ??= toAmicusError(error);
    return record.close(actor.getSnapshot().context);
  };
  return { abort, done: done.catch(closeAfterDefect) };
}
