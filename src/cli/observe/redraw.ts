import { createLogUpdate } from 'log-update';
import type { LiveDocument } from '../../domain/documents/runs/live.ts';
import { runTable } from './run-table.ts';
import { screenOf } from './screen.ts';

export interface RedrawnTable {
  draw(document: LiveDocument): void;
  /** Takes the table off the terminal, until the next `draw`. */
  clear(): void;
}

export async function redrawnTable(terminal: NodeJS.WriteStream): Promise<RedrawnTable> {
  const screen = await screenOf(terminal);
  // The cursor stays visible, so that there is nothing to restore however the process ends.
  const update = createLogUpdate(terminal, { showCursor: true });
  return {
    draw: (document) => update(runTable(document, screen, Math.max(screen.rows - 2, 2))),
    clear: () => update.clear(),
  };
}
