import { TERMINAL_EVENTS } from '../../domain/endings.ts';
import { messageOf } from '../../domain/errors.ts';
import { log } from '../../features/about.ts';
import type { RunControls, StartedRun } from '../../features/launch/options.ts';
import { statusAt } from '../../features/observe/status.ts';
import { printNotice } from '../output.ts';
import { redrawnTable } from './redraw.ts';

const REDRAW_MS = 250;

/** The table on stderr while a launched run goes on. It leaves nothing behind, since the result follows. */
export async function launchTable(): Promise<{ controls: RunControls; close(): void }> {
  const table = await redrawnTable(process.stderr);
  let timer: NodeJS.Timeout | undefined;
  let started: StartedRun | undefined;
  const close = (): void => {
    clearInterval(timer);
    table.clear();
  };
  const draw = (run: StartedRun): void => {
    try {
      const document = statusAt({ ...run, ownerDir: run.dir }, true);
      // An interactive session has the terminal to itself.
      if (document.status !== 'running' || (document.type === 'run' && document.mode === 'interactive')) close();
      else table.draw(document);
    } catch (error) {
      // The run is being paid for, and must not fail with its display.
      log('debug', `The progress table could not be drawn: ${messageOf(error)}`);
    }
  };
  const controls: RunControls = {
    onStarted(run) {
      started = run;
      timer = setInterval(draw, REDRAW_MS, run).unref();
    },
    onEvent({ event, id }) {
      // At once, because the completion hook is about to write to this terminal.
      if (id === started?.id && event === TERMINAL_EVENTS[started.type]) close();
    },
    onNotice(text) {
      table.clear();
      printNotice(text);
    },
  };
  return { controls, close };
}
