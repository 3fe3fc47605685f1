// Taking a run's directory, so that two processes never run, and pay for, the same thing.
import { existsSync, linkSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Owner } from '../../domain/documents/runs/metadata.ts';
import { type AmicusError, badArgs, systemCodeOf } from '../../domain/errors.ts';
import { parseJsonLine } from '../files/jsonl.ts';
import { readTextIfPresent } from '../files/read.ts';
import { makeIgnoredDir, makePrivateDir, PRIVATE_FILE, TEMP_SUFFIX } from '../files/write.ts';
import { sessionDir, sessionStoreDir } from '../paths.ts';
import { clearAbortRequests } from './abort-request.ts';
import { CLAIM_FILE } from './council-files.ts';
import { councilDir } from './locate.ts';
import { isAlive, thisProcess } from './owner.ts';
import { readStoredMetadata } from './results.ts';

const OTHER_ID = 'Choose another id, or leave it out to have one made.';

function alreadyRunning(id: string, pid: number | undefined): AmicusError {
  return badArgs(
    `${id} is still running, in process ${pid}.`,
    `Follow it with amicus watch ${id}, or stop it with amicus abort ${id}.`,
  );
}

export function hasSession(project: string, id: string): boolean {
  return existsSync(sessionDir(project, id));
}

export function checkIdIsFree(project: string, id: string): void {
  if (hasSession(project, id) || councilDir(project, id)) {
    throw badArgs(`The id ${id} is taken in this project.`, OTHER_ID);
  }
}

/** A run's waves and legs lie beside other runs, as `<id>-<part>`. It may replace only what an earlier run of its id left. */
export function checkPartsAreFree(project: string, id: string, part: RegExp): void {
  const store = sessionStoreDir(project);
  for (const name of existsSync(store) ? readdirSync(store) : []) {
    // Some file systems ignore letter case.
    const own = `${id}-${name.slice(id.length + 1).toLowerCase()}`;
    if (name.toLowerCase() !== own.toLowerCase() || !part.test(own.slice(id.length + 1))) continue;
    const holder = readStoredMetadata(sessionDir(project, own));
    if (holder && (holder.councilRunId ?? holder.parentWave) !== id) {
      throw badArgs(`The id ${id} would need ${own} too, which is taken in this project.`, OTHER_ID);
    }
  }
}

/** The file appears with its content or not at all, and only for one process. */
function createWhole(path: string, text: string): void {
  const temporary = `${path}.${process.pid}${TEMP_SUFFIX}`;
  writeFileSync(temporary, text, { mode: PRIVATE_FILE });
  try {
    linkSync(temporary, path);
  } catch (error) {
    if (systemCodeOf(error) === 'EEXIST') throw error;
    // Some file systems have no hard links.
    writeFileSync(path, text, { mode: PRIVATE_FILE, flag: 'wx' });
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** Claims are numbered, and a dead one is passed over and not removed: removing it would be a race of its own. */
function takeClaim(dir: string, id: string): string {
  const latest = Math.max(0, ...readdirSync(dir).map((name) => Number(CLAIM_FILE.exec(name)?.[1] ?? 0)));
  const holderOf = (number: number): Partial<Owner> =>
    parseJsonLine<Owner>(readTextIfPresent(join(dir, `claim-${number}`)) ?? '') ?? {};
  if (isAlive(holderOf(latest))) throw alreadyRunning(id, holderOf(latest).pid);
  const path = join(dir, `claim-${latest + 1}`);
  try {
    createWhole(path, JSON.stringify(thisProcess()));
  } catch (error) {
    throw systemCodeOf(error) === 'EEXIST' ? alreadyRunning(id, holderOf(latest + 1).pid) : error;
  }
  return path;
}

/** Returns the way to give the claim up. */
export function claimRun({
  project,
  id,
  dir,
  resumed,
}: {
  project: string;
  id: string;
  dir: string;
  resumed: boolean;
}): () => void {
  if (!resumed) checkIdIsFree(project, id);
  makeIgnoredDir(sessionStoreDir(project));
  makePrivateDir(dir);
  const claim = takeClaim(dir, id);
  clearAbortRequests(dir);
  return () => {
    try {
      rmSync(claim, { force: true });
    } catch {
      // A claim ends with its process in any case.
    }
  };
}
