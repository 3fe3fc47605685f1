import type { RunEvent } from '../../domain/documents/runs/event.ts';
import { withInterrupt } from '../../features/launch/interrupt.ts';
import type { RunControls } from '../../features/launch/options.ts';
import { formatEvent } from '../../features/observe/event-line.ts';
import { printNotice } from '../output.ts';
import type { ProgressFlags } from './display-flags.ts';

function eventMirror(json: boolean | undefined): (event: RunEvent) => void {
  let inCouncil = false;
  return (event) => {
    inCouncil ||= event.machine === 'council';
    if (inCouncil && !/^(run|stage)-|^part-terminal$/.test(event.event)) return;
    printNotice(json ? JSON.stringify(event) : formatEvent(event));
  };
}

/** Runs a launch with Ctrl-C handling, and with its notices and progress on stderr. Stdout is left alone. */
export function withLiveProgress<Result>(
  flags: ProgressFlags,
  work: (controls: RunControls) => Promise<Result>,
): Promise<Result> {
  return withInterrupt(async (signal) => {
    if (flags.follow) return work({ signal, onNotice: printNotice, onEvent: eventMirror(flags.json) });
    if (flags.quiet || !process.stderr.isTTY || process.env.TERM === 'dumb') {
      return work({ signal, onNotice: printNotice });
    }
    const table = await (await import('../observe/launch-table.ts')).launchTable();
    try {
      return await work({ signal, ...table.controls });
    } finally {
      table.close();
    }
  });
}
