// A launch has no terminal. When its disk fails, it hands the paid answers to the server, which keeps them in memory.
import type { ChildProcess } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import type { LaunchReport, Unsaved } from './messages.ts';

interface Watched {
  closed: Promise<unknown>;
  unsaved?: Unsaved;
}

/** Under the time after which hosts give up on a tool. */
const LAST_CALLS_WAIT_MS = 50_000;

const watched = new Map<string, Watched>();

function keyOf(project: string, id: string): string {
  return JSON.stringify([project, id]);
}

export function watchForUnsaved(child: ChildProcess, project: string, id: string): void {
  const key = keyOf(project, id);
  const launch: Watched = { closed: new Promise((done) => child.once('close', done)) };
  watched.set(key, launch);
  child.on('message', (report: LaunchReport) => {
    if (report.type === 'unsaved') launch.unsaved = report;
  });
  child.once('close', () => {
    if (!launch.unsaved && watched.get(key) === launch) watched.delete(key);
  });
}

/** Gives what `fromDisk` finds, unless the run could not save its answers. */
export async function savedOrUnsaved<Result>(
  { project, id }: { project: string; id: string },
  fromDisk: () => Result | Promise<Result>,
  fromMemory: (unsaved: Unsaved) => Result,
): Promise<Result> {
  const launch = watched.get(keyOf(project, id));
  try {
    const found = await fromDisk();
    return launch?.unsaved ? fromMemory(launch.unsaved) : found;
  } catch (error) {
    // A run whose directory is gone still waits for its calls in flight.
    if (launch) await Promise.race([launch.closed, sleep(LAST_CALLS_WAIT_MS, undefined, { ref: false })]);
    if (launch?.unsaved) return fromMemory(launch.unsaved);
    throw error;
  }
}
