import type { LiveDocument } from '../../domain/documents/runs/live.ts';
import { abortExitCode } from '../../domain/endings.ts';
import { badArgs } from '../../domain/errors.ts';
import { oneLine, plainText } from '../../domain/text/plain.ts';
import { withInterrupt } from '../../features/launch/interrupt.ts';
import { formatEvent } from '../../features/observe/event-line.ts';
import { awaitLaunch, type FollowOptions, followRun, pollRun } from '../../features/observe/follow.ts';
import { exitCodeOf } from '../../features/observe/live.ts';
import { print, printNotice } from '../output.ts';
import { outcomeLines, printStatus } from './status.ts';

const LEAST_INTERVAL_SECONDS = 0.5;
/** How long to wait for a run that has not begun. A person can give up sooner; a script with a wrong id cannot. */
const LAUNCH_WAIT_SECONDS = { terminal: 60, pipe: 3 };

export interface WatchFlags {
  project?: string;
  cwd?: string;
  interval?: number;
  wait?: number;
  plain?: boolean;
  json?: boolean;
}

async function watchTable(options: FollowOptions): Promise<LiveDocument | undefined> {
  const table = await (await import('./redraw.ts')).redrawnTable(process.stdout);
  for await (const document of pollRun({ ...options, allLegs: true })) {
    if (document.status === 'running') table.draw(document);
    else {
      table.clear();
      await printStatus(document);
      return document;
    }
  }
  return undefined;
}

function stalledIds(document: LiveDocument): string[] {
  return (document.type === 'run' ? [document] : (document.legs ?? [])).flatMap((leg) =>
    leg.stalled ? leg.taskId : [],
  );
}

async function watchLines(options: FollowOptions, json: boolean | undefined): Promise<LiveDocument | undefined> {
  let stalled: string[] = [];
  for await (const item of followRun(options)) {
    if (json) print(plainText(JSON.stringify(item)));
    if ('event' in item) {
      if (!json) print(formatEvent(item));
    } else if (item.status !== 'running') {
      if (!json) {
        print([oneLine(`${item.taskId} ${item.status} after ${item.elapsed}`), ...outcomeLines(item)].join('\n'));
      }
      return item;
    } else if (!json) {
      for (const id of stalledIds(item)) if (!stalled.includes(id)) printNotice(`${id} has stalled.`);
      stalled = stalledIds(item);
    }
  }
  return undefined;
}

export function watch(id: string | undefined, flags: WatchFlags): Promise<number> {
  if (id === undefined) throw badArgs('amicus watch needs an id.', 'Run amicus list to see the ids.');
  const { interval = 2, json } = flags;
  if (interval <= 0) {
    throw badArgs(`--interval cannot be ${interval}.`, `Give ${LEAST_INTERVAL_SECONDS} seconds or more.`);
  }
  const terminal = process.stdout.isTTY;
  const waitSeconds = flags.wait ?? LAUNCH_WAIT_SECONDS[terminal ? 'terminal' : 'pipe'];
  const intervalMs = Math.max(interval, LEAST_INTERVAL_SECONDS) * 1000;
  return withInterrupt(async (interrupt) => {
    const readerGone = new AbortController();
    process.stdout.once('error', () => readerGone.abort());
    const signal = AbortSignal.any([interrupt, readerGone.signal]);
    const options = { id, project: flags.project ?? flags.cwd, intervalMs, signal };
    if (waitSeconds > 0 && !(await awaitLaunch(options, 0))) {
      if (terminal) printNotice(`There is no run "${id}" yet. Waiting up to ${waitSeconds} s for it to start.`);
      await awaitLaunch(options, waitSeconds * 1000);
    }
    const redraws = terminal && !flags.plain && !json && process.env.TERM !== 'dumb';
    const final = signal.aborted ? undefined : await (redraws ? watchTable(options) : watchLines(options, json));
    if (final) return exitCodeOf(final);
    return interrupt.aborted ? abortExitCode(interrupt) : 0;
  });
}
