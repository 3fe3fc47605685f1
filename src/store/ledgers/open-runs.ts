// A process that is killed cannot write the spend rows of its calls in flight. So each run leaves a note in the config
// directory while it runs, and a later command writes those rows from the journal of any run whose note was left behind.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Owner } from '../../domain/documents/runs/metadata.ts';
import type { SpendRow } from '../../domain/documents/spend/spend-row.ts';
import { messageOf } from '../../domain/errors.ts';
import { parseJsonLine } from '../files/jsonl.ts';
import { readTextIfPresent } from '../files/read.ts';
import { makePrivateDir, writeJson } from '../files/write.ts';
import { log } from '../log.ts';
import { configDir } from '../paths.ts';
import { randomHex } from '../random.ts';
import { takeClaim } from '../runs/claim-file.ts';
import { isAlive, isElsewhere, thisProcess } from '../runs/owner.ts';
import { readJournal } from '../runs/run-file.ts';

interface OpenRun {
  dir: string;
  owner: Owner;
}

function notesDir(): string {
  return join(configDir(), 'open-runs');
}

/** Returns the way to remove the note, once every row of the run is in the ledger. Neither throws. */
export function noteOpenRun(dir: string): () => void {
  const path = join(notesDir(), `${randomHex(16)}.json`);
  const attempt = (write: () => void): void => {
    try {
      write();
    } catch (error) {
      log('warn', `${path} could not be written: ${messageOf(error)}`);
    }
  };
  attempt(() => {
    makePrivateDir(notesDir());
    writeJson(path, { dir, owner: thisProcess() } satisfies OpenRun);
  });
  return () => attempt(() => rmSync(path, { force: true }));
}

/** A call's reservation has the row for a call that was lost, and its settlement replaces that. */
function rowsOf(dir: string): SpendRow[] {
  const rows = readJournal(dir).flatMap((entry) => ('row' in entry ? [entry.row] : []));
  return [...new Map(rows.map((row) => [row.id, row])).values()];
}

async function settle(path: string): Promise<void> {
  const { dir = '', owner = {} } = parseJsonLine<OpenRun>(readTextIfPresent(path) ?? '') ?? {};
  // A run in another container may be in a directory that this one cannot see.
  if (isElsewhere(owner) ? !existsSync(dir) : isAlive(owner)) return;
  if (existsSync(dir)) {
    // The claim keeps out a resume, and other commands that would write the same rows.
    const claim = takeClaim({ dir });
    if ('holder' in claim) return;
    const { appendSpendRows } = await import('./append.ts');
    await appendSpendRows(rowsOf(dir), true).finally(claim.release);
  }
  rmSync(path, { force: true });
}

/** Writes the spend rows that killed runs did not. It never rejects. */
export async function settleKilledRuns(): Promise<void> {
  const warn = (error: unknown): void => log('warn', `A killed run's calls were not counted: ${messageOf(error)}`);
  try {
    const names = existsSync(notesDir()) ? readdirSync(notesDir()).filter((name) => name.endsWith('.json')) : [];
    for (const name of names) await settle(join(notesDir(), name)).catch(warn);
  } catch (error) {
    warn(error);
  }
}
