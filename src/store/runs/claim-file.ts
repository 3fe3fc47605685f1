// A claim is a file that says which process holds a run. The holder touches it every second, since a process in another
// container or on another machine cannot be asked after by its pid.
import { existsSync, linkSync, readdirSync, rmSync, statSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Owner } from '../../domain/documents/runs/metadata.ts';
import { systemCodeOf } from '../../domain/errors.ts';
import { parseJsonLine } from '../files/jsonl.ts';
import { readTextIfPresent } from '../files/read.ts';
import { PRIVATE_FILE, TEMP_SUFFIX } from '../files/write.ts';
import { randomHex } from '../random.ts';
import { isAlive, isElsewhere, thisProcess } from './owner.ts';

const HEARTBEAT_MS = 1000;
/** A holder elsewhere that has not touched its claim for this long is taken to be gone. */
const LEASE_MS = 10_000;
/** Long enough to see a heartbeat, whatever the holder's clock says. */
const SHORTEST_WATCH_MS = 3 * HEARTBEAT_MS;
const WATCH_POLL_MS = 100;

/** Its claims are the files `<prefix>claim-<number>` in `dir`. */
export interface ClaimPlace {
  dir: string;
  prefix?: string;
}

interface StoredClaim {
  number: number;
  path: string;
  owner: Partial<Owner>;
  touchedAtMs: number;
}

export interface Claim {
  /** Whether another process took the run while this one was paused. */
  readonly lost: boolean;
  release(): void;
}

function pathOf({ dir, prefix = '' }: ClaimPlace, number: number): string {
  return join(dir, `${prefix}claim-${number}`);
}

/** Its number is 0 when there is none. */
export function latestClaim(place: ClaimPlace): StoredClaim {
  const pattern = new RegExp(`^${(place.prefix ?? '').replaceAll('.', '\\.')}claim-(\\d+)$`, 'i');
  const names = existsSync(place.dir) ? readdirSync(place.dir) : [];
  const number = Math.max(0, ...names.map((name) => Number(pattern.exec(name)?.[1] ?? 0)));
  const path = pathOf(place, number);
  const owner = parseJsonLine<Owner>(readTextIfPresent(path) ?? '') ?? {};
  return { number, path, owner, touchedAtMs: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 };
}

function isHeld({ owner, touchedAtMs }: StoredClaim): boolean {
  return isElsewhere(owner) ? Math.abs(Date.now() - touchedAtMs) < LEASE_MS : isAlive(owner);
}

/** Whether the process that a run's file names still runs. `place` has that run's claims. */
export function isRunning(owner: Partial<Owner>, place: ClaimPlace): boolean {
  if (!isElsewhere(owner)) return isAlive(owner);
  const claim = latestClaim(place);
  return claim.owner.pid === owner.pid && claim.owner.pidStart === owner.pidStart && isHeld(claim);
}

/** Watches a claim from elsewhere until it is touched or its lease is over. Resolves to its holder, if that lives. */
export async function watchHolder(place: ClaimPlace, onWait?: () => void): Promise<Partial<Owner> | undefined> {
  const first = latestClaim(place);
  if (!isElsewhere(first.owner)) return undefined;
  onWait?.();
  const leaseLeftMs = Math.min(LEASE_MS, first.touchedAtMs + LEASE_MS - Date.now());
  const untilMs = Date.now() + Math.max(SHORTEST_WATCH_MS, leaseLeftMs);
  while (Date.now() <= untilMs || isHeld(first)) {
    await sleep(WATCH_POLL_MS);
    const now = latestClaim(place);
    if (now.number !== first.number) return undefined;
    if (now.touchedAtMs !== first.touchedAtMs) return now.owner;
  }
  return undefined;
}

/** The file appears with its content or not at all, and only for one process. */
function createWhole(path: string, text: string): void {
  const temporary = `${path}.${randomHex(8)}${TEMP_SUFFIX}`;
  try {
    writeFileSync(temporary, text, { mode: PRIVATE_FILE });
    linkSync(temporary, path);
  } catch (error) {
    if (['EEXIST', 'ENOSPC', 'EDQUOT'].includes(systemCodeOf(error) ?? '')) throw error;
    // Some file systems have no hard links.
    writeFileSync(path, text, { mode: PRIVATE_FILE, flag: 'wx' });
  } finally {
    if (existsSync(temporary)) rmSync(temporary, { force: true });
  }
}

function hold(path: string): Claim {
  const claim = { lost: false, release };
  const heartbeat = setInterval(() => {
    try {
      claim.lost ||= statSync(path).size === 0;
      if (!claim.lost) utimesSync(path, new Date(), new Date());
    } catch {
      // The directory is gone, which the run's next write reports.
    }
  }, HEARTBEAT_MS).unref();
  function release(): void {
    clearInterval(heartbeat);
    try {
      if (!claim.lost) rmSync(path, { force: true });
    } catch {
      // A claim ends with its process in any case.
    }
  }
  return claim;
}

/** A holder elsewhere may only be paused. When it wakes, its emptied claim tells it to stop. */
export function revokeEarlierClaims(place: ClaimPlace): void {
  for (let number = latestClaim(place).number - 1; number > 0; number--) {
    if (existsSync(pathOf(place, number))) truncateSync(pathOf(place, number));
  }
}

/**
 * Returns the claim, or the process that has it. Claims are numbered, and a dead one is passed over and not removed:
 * removing it would be a race of its own.
 */
export function takeClaim(place: ClaimPlace): Claim | { holder: Partial<Owner> } {
  const latest = latestClaim(place);
  if (isHeld(latest)) return { holder: latest.owner };
  const path = pathOf(place, latest.number + 1);
  try {
    createWhole(path, JSON.stringify(thisProcess()));
  } catch (error) {
    if (systemCodeOf(error) === 'EEXIST') return { holder: latestClaim(place).owner };
    throw error;
  }
  return hold(path);
}
