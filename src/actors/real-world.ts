import { FlushQueue } from '../store/files/flush.ts';
import { noteOpenRun } from '../store/ledgers/open-runs.ts';
import { spendLedgerPath } from '../store/paths.ts';
import { watchAbortRequests } from '../store/runs/abort-request.ts';
import { thisProcess } from '../store/runs/owner.ts';
import { runStore } from '../store/runs/run-store.ts';
import { AwakeClock } from './awake-clock.ts';
import { monthlyBudget } from './monthly-budget.ts';
import { ledgersIn, NO_LEDGERS } from './pool/ledgers.ts';
import type { Workers } from './pool/workers.ts';
import type { Clock, World } from './world.ts';

const HEARTBEAT_MS = 250;

interface Place {
  project: string;
  /** The directory of the council, fanout wave or solo session. */
  dir: string;
  workers: Workers;
  scripted?: boolean;
  onNotice?(text: string): void;
}

interface Started {
  abort(id: string): void;
  done: Promise<unknown>;
}

/** Real timers that can all be cleared, so that none outlives its run, however the run ends. */
function clearableClock(): Clock & { clearAll(): void } {
  const timers = new Set<NodeJS.Timeout>();
  const clear = (timer: NodeJS.Timeout): void => {
    timers.delete(timer);
    clearTimeout(timer);
  };
  return {
    setTimeout(callback: () => void, delayMs: number): NodeJS.Timeout {
      const timer = setTimeout(() => {
        timers.delete(timer);
        callback();
      }, delayMs);
      timers.add(timer);
      return timer;
    },
    clearTimeout: clear,
    clearAll: () => timers.forEach(clear),
  };
}

/** Starts a run on real threads, files and timers, and clears them all away before `done` settles. */
export function inRealWorld<Run extends Started>(place: Place, start: (world: World) => Run): Run {
  const { project, dir, workers } = place;
  const timers = clearableClock();
  const clock = new AwakeClock(timers, () => performance.now(), HEARTBEAT_MS);
  const ledgers = place.scripted ? NO_LEDGERS : ledgersIn(workers.first, place.onNotice);
  const flushes = new FlushQueue();
  const store = runStore(project, dir, flushes);
  const removeNote = place.scripted ? undefined : noteOpenRun(dir);
  const world = {
    clock,
    nowMs: Date.now,
    awakeMs: () => clock.awakeMs(),
    random: Math.random,
    owner: thisProcess(),
    executor: workers,
    ledgers,
    monthlyBudget: place.scripted ? undefined : monthlyBudget(place.onNotice),
    store,
  };
  const clearAway = async (): Promise<void> => {
    await ledgers.drained();
    if (!place.scripted) flushes.add(spendLedgerPath());
    await Promise.all([workers.close(), flushes.drained()]);
    removeNote?.();
    timers.clearAll();
  };
  try {
    const run = start(world);
    const stopWatching = watchAbortRequests(dir, run.abort);
    return { ...run, done: run.done.finally(stopWatching).finally(clearAway) };
  } catch (error) {
    void clearAway();
    throw error;
  }
}
