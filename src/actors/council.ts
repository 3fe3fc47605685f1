import type { CouncilPlan } from '../domain/council/plan.ts';
import type { CouncilRun, StageRecord } from '../domain/documents/council/council-run.ts';
import type { JournalEntry } from '../domain/documents/council/journal.ts';
import type { Verdict } from '../domain/documents/scoring/verdict.ts';
import { abortExitCode } from '../domain/endings.ts';
import { toAmicusError } from '../domain/errors.ts';
import type { RunScope } from '../domain/leg/records.ts';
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
  writeReports(verdict: Verdict): Promise<unknown>;
  onNotice?(text: string): void;
}

function scopeOf({ plan, nonce }: CouncilLaunch): RunScope {
  const { councilName, tag, pack } = plan.labels;
  return {
    id: plan.runId,
    nonce,
    project: plan.project,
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
  run.record({ kind: 'plan', format: JOURNAL_FORMAT, nonce, plan });
  run.throwIfFaulty();
  const record = new CouncilRecord(run, plan, {
    earlierStages,
    onNotice,
    writeReports,
    abortExitCode: () => abortExitCode(signal),
  });
  record.begin();
  const earlierWaves = run.journal.waveIds;
  const input = { plan: { ...plan, earlierWaves }, deadlineMs, earlierWaves };
  const resumed = earlierJournal.length > 0;
  const { actor, abort, done } = drive(run, wireCouncil(run, record), input, { ...launch, resumed });
  const closeAfterDefect = (error: unknown): Promise<CouncilRun> => {
    run.fault ??= toAmicusError(error);
    return record.close(actor.getSnapshot().context);
  };
  return { abort, done: done.catch(closeAfterDefect) };
}
