import { existsSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { lock } from 'proper-lockfile';
import { AmicusError, systemCodeOf } from '../../domain/errors.ts';
import { makePrivateDir, writeDurably } from '../files/write.ts';

const STALE_LOCK_MS = 10_000;
const RETRY_MS = 25;

async function acquire(path: string): Promise<() => Promise<void>> {
  // Long enough to outlast the lock of a process that was killed.
  const giveUpAt = Date.now() + 2 * STALE_LOCK_MS;
  for (;;) {
    try {
      return await lock(path, { realpath: false, stale: STALE_LOCK_MS });
    } catch (error) {
      if (systemCodeOf(error) !== 'ELOCKED') throw error;
      if (Date.now() > giveUpAt) {
        throw new AmicusError('INTERNAL', `Another process is changing ${path}.`, 'Try again when it has finished.');
      }
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** Runs `edit`, which reads the file and may save it, while no other process can. A link is written through. */
export async function editFile<Result>(path: string, edit: (save: (text: string) => void) => Result): Promise<Result> {
  makePrivateDir(dirname(path));
  const release = await acquire(path);
  try {
    let saved: string | undefined;
    const result = edit((text) => {
      saved = text;
    });
    if (saved !== undefined) await writeDurably(existsSync(path) ? realpathSync(path) : path, saved);
    return result;
  } finally {
    await release();
  }
}
