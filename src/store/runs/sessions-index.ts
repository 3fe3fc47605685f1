// sessions-index.json maps an id to its project. It is advisory: a run is always found from its own project.
import {
  closeSync,
  constants,
  fstatSync,
  ftruncateSync,
  openSync,
  readSync,
  rmSync,
  statSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { messageOf, systemCodeOf } from '../../domain/errors.ts';
import { readTextIfPresent } from '../files/read.ts';
import { blockFor, makePrivateDir, PRIVATE_FILE } from '../files/write.ts';
import { log } from '../log.ts';
import { configDir } from '../paths.ts';

const LOCK_RETRY_MS = 5;
const LOCK_ATTEMPTS = 100;
const LOCK_STALE_MS = 2000;
const TAIL_BYTES = 256;
const ENTRY = /"([\w-]{1,100})"\s{0,16}:\s{0,16}("(?:[^"\\\n]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4}){1,4096}")/g;

function indexPath(): string {
  return join(configDir(), 'sessions-index.json');
}

/** A bare lock file, since this runs in every launch and a locking library takes longer to load than to use. */
function withLock(lockPath: string, work: () => void): void {
  for (let attempt = 1; ; attempt++) {
    try {
      closeSync(openSync(lockPath, 'wx', PRIVATE_FILE));
      break;
    } catch (error) {
      if (systemCodeOf(error) !== 'EEXIST' || attempt === LOCK_ATTEMPTS) throw error;
      const heldSinceMs = statSync(lockPath, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      if (Date.now() - heldSinceMs > LOCK_STALE_MS) rmSync(lockPath, { force: true });
      else blockFor(LOCK_RETRY_MS);
    }
  }
  try {
    work();
  } finally {
    rmSync(lockPath, { force: true });
  }
}

/** Writes over the closing brace, so that the time does not grow with the file. */
function appendEntry(descriptor: number, entry: string): void {
  const start = Math.max(0, fstatSync(descriptor).size - TAIL_BYTES);
  const tail = Buffer.alloc(TAIL_BYTES);
  const read = tail.toString('latin1', 0, readSync(descriptor, tail, 0, TAIL_BYTES, start));
  const kept = read.replace(/[ \t\r\n]*\}?[ \t\r\n]*$/, '');
  const separator = start + kept.length === 0 ? '{' : kept.endsWith('{') ? '' : ',';
  const offset = start + kept.length;
  ftruncateSync(descriptor, offset + writeSync(descriptor, `${separator}\n  ${entry}\n}\n`, offset));
}

/** Never throws. */
export function indexRun(id: string, project: string): void {
  try {
    makePrivateDir(configDir());
    withLock(`${indexPath()}.lock`, () => {
      const descriptor = openSync(indexPath(), constants.O_RDWR | constants.O_CREAT, PRIVATE_FILE);
      try {
        appendEntry(descriptor, `${JSON.stringify(id)}: ${JSON.stringify(project)}`);
      } finally {
        closeSync(descriptor);
      }
    });
  } catch (error) {
    log('warn', `${id} was not added to ${indexPath()}: ${messageOf(error)}`);
  }
}

/** Id to project. Entries are picked out one by one, so that a torn one costs no other. */
export function readSessionsIndex(): Map<string, string> {
  const index = new Map<string, string>();
  try {
    for (const [, id = '', project = ''] of (readTextIfPresent(indexPath()) ?? '').matchAll(ENTRY)) {
      index.set(id, JSON.parse(project));
    }
  } catch (error) {
    log('warn', `${indexPath()} could not be read: ${messageOf(error)}`);
  }
  return index;
}
