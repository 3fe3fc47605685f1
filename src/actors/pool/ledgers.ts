import type { CouncilLedgerRow } from '../../domain/documents/scoring/council-ledger-row.ts';
import type { SpendRow } from '../../domain/documents/spend/spend-row.ts';
import { messageOf } from '../../domain/errors.ts';
import type { Ledgers } from '../world.ts';
import type { Lane } from './lane.ts';

/** For a scripted run, which is no part of anyone's record. */
export const NO_LEDGERS: Ledgers = { appendSpend() {}, appendCouncilRows() {}, drained: async () => {} };

/** Writes the ledgers in a worker thread, one write at a time, and gathers the rows that come meanwhile. */
export function ledgersIn(lane: Lane, onNotice?: (text: string) => void): Ledgers {
  let queue = Promise.resolve();
  let gathering: SpendRow[] | undefined;
  let warned = false;

  function enqueue(write: (again: boolean) => Promise<void>): void {
    const warn = (error: unknown): void => {
      if (!warned) onNotice?.(`Warning: a ledger could not be written: ${messageOf(error)}. The run is not affected.`);
      warned = true;
    };
    // If the thread died, the rows may or may not have been written.
    queue = queue.then(() => write(false).catch(() => write(true))).catch(warn);
  }

  return {
    appendSpend(added: SpendRow[], mayExist: boolean): void {
      if (gathering && !mayExist) {
        gathering.push(...added);
        return;
      }
      const rows = [...added];
      gathering = mayExist ? undefined : rows;
      enqueue((again) => {
        if (gathering === rows) gathering = undefined;
        return lane.run('appendSpend', { rows, mayExist: mayExist || again });
      });
    },
    appendCouncilRows(rows: CouncilLedgerRow[], mayExist: boolean): void {
      enqueue((again) => lane.run('appendCouncilRows', { rows, mayExist: mayExist || again }));
    },
    drained: () => queue,
  };
}
