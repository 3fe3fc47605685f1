// Getting what was written onto the device, so that it outlives a power cut. Node does the waiting in its I/O threads.
import { open } from 'node:fs/promises';
import { messageOf } from '../../domain/errors.ts';
import { log } from '../log.ts';

/** Node has four I/O threads, and looks up host names in them too. */
const MOST_AT_ONCE = 2;
/** A flush stalls other writes to the same disk, and an answer is followed at once by the files of the next stage. */
const DELAY_MS = 200;

/** A file's content, or a directory's list of names. It never rejects, since not every file system can do it. */
export async function flush(path: string): Promise<void> {
  try {
    // Windows flushes only what is open for writing, and elsewhere a directory opens only for reading.
    const file = await open(path, process.platform === 'win32' ? 'r+' : 'r');
    await file.sync().finally(() => file.close());
  } catch (error) {
    log('debug', `${path} was not flushed: ${messageOf(error)}`);
  }
}

/** Flushes in the background. A path that is added again while it waits is flushed once. */
export class FlushQueue {
  readonly #waiting = new Set<string>();
  readonly #running = new Map<string, Promise<void>>();
  #timer: NodeJS.Timeout | undefined;

  add(...paths: string[]): void {
    for (const path of paths) this.#waiting.add(path);
    this.#timer ??= setTimeout(() => this.#start(), DELAY_MS);
  }

  /** For when the content of all that waits has been written to another file. */
  clear(): void {
    this.#waiting.clear();
  }

  async drained(): Promise<void> {
    this.#start();
    while (this.#running.size > 0) await Promise.all(this.#running.values());
  }

  #start(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#startSome();
  }

  #startSome(): void {
    for (const path of this.#waiting) {
      if (this.#running.size >= MOST_AT_ONCE) return;
      if (this.#running.has(path)) continue;
      this.#waiting.delete(path);
      const done = flush(path).then(() => {
        this.#running.delete(path);
        this.#startSome();
      });
      this.#running.set(path, done);
    }
  }
}
