import type { RunEvent } from '../../domain/documents/runs/event.ts';
import type { LiveDocument } from '../../domain/documents/runs/live.ts';
import { TERMINAL_EVENTS } from '../../domain/endings.ts';
import { parseJsonLine } from '../../store/files/jsonl.ts';
import { LineTail } from '../../store/files/line-tail.ts';
import { resolveProject } from '../../store/paths.ts';
import { findRun, type RunLocation } from '../../store/runs/locate.ts';
import { eventsPath } from '../../store/runs/results.ts';
import { fingerprint } from './live.ts';
import { locate, pause, type StatusOptions, statusAt } from './status.ts';

const DEFAULT_INTERVAL_MS = 2000;
const SHORT_POLL_MS = 100;
/** A terminal event is written just after the result, so a run that has only now ended may still owe one. */
const LAST_EVENT_GRACE_MS = 1500;

export interface FollowOptions extends StatusOptions {
  intervalMs?: number;
  /** Ends the following, and leaves the run alone. */
  signal?: AbortSignal;
}

/** Whether a run of that id exists, or comes to within the time. */
export async function awaitLaunch({ id, project, signal }: FollowOptions, withinMs: number): Promise<boolean> {
  const giveUpAtMs = Date.now() + withinMs;
  while (!findRun(resolveProject(project), id)) {
    if (Date.now() >= giveUpAtMs || signal?.aborted) return false;
    await pause(SHORT_POLL_MS, signal);
  }
  return true;
}

/** The live document at each interval. The last is that of the run's end, unless the signal came first. */
export async function* pollRun(options: FollowOptions): AsyncGenerator<LiveDocument> {
  const location = locate(options);
  while (!options.signal?.aborted) {
    const document = statusAt(location, options.allLegs);
    yield document;
    if (document.status !== 'running') return;
    await pause(options.intervalMs ?? DEFAULT_INTERVAL_MS, options.signal);
  }
}

function newEvents(tail: LineTail, { id, dir, ownerDir }: RunLocation): RunEvent[] {
  const events: RunEvent[] = [];
  tail.read((line) => {
    const event = parseJsonLine<RunEvent>(line);
    if (!event?.machine) return;
    if (dir === ownerDir || event.id === id || event.legId === id) events.push(event);
  });
  const resumedAt = events.findLastIndex((event) => event.event === 'run-resumed');
  return events.filter((event, index) => index > resumedAt || event.event !== 'run-terminal');
}

/** A run's events from its start, and its live document whenever that changes. The final document comes last. */
export async function* followRun(options: FollowOptions): AsyncGenerator<RunEvent | LiveDocument> {
  const location = locate(options);
  const tail = new LineTail(eventsPath(location.ownerDir));
  let lastEvent: string | undefined;
  let shown: string | undefined;
  const appended = (): RunEvent[] => {
    const events = newEvents(tail, location);
    lastEvent = events.at(-1)?.event ?? lastEvent;
    return events;
  };
  for await (const document of pollRun({ ...options, project: location.project })) {
    yield* appended();
    const owedUntilMs = Math.min(Date.parse(document.completedAt ?? ''), Date.now()) + LAST_EVENT_GRACE_MS;
    while (lastEvent !== TERMINAL_EVENTS[location.type] && Date.now() < owedUntilMs && !options.signal?.aborted) {
      await pause(SHORT_POLL_MS, options.signal);
      yield* appended();
    }
    const current = fingerprint(document);
    if (current !== shown) yield document;
    shown = current;
  }
}
