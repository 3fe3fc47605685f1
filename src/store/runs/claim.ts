// Taking a run's directory, so that two processes never run, and pay for, the same thing.

import { existsSync, readdirSync } from 'node:fs';
import type { Owner } from '../../domain/documents/runs/metadata.ts';
import { AmicusError, badArgs } from '../../domain/errors.ts';
import { option } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';
import { makeIgnoredDir, makePrivateDir } from '../files/write.ts';
import { idClaims, sessionDir, sessionStoreDir } from '../paths.ts';
import { clearAbortRequests } from './abort-request.ts';
import { type Claim, revokeEarlierClaims, takeClaim, watchHolder } from './claim-file.ts';
import { councilDir } from './locate.ts';
import { isElsewhere } from './owner.ts';
import { readStoredMetadata } from './results.ts';

const OTHER_ID = 'Choose another id, or leave it out to have one made.';

/** The claims of this process, by the run's directory. */
const held = new Map<string, Claim[]>();

function alreadyRunning(id: string, owner: Partial<Owner>): AmicusError {
  const where = isElsewhere(owner) ? 'another container or on another machine' : `process ${owner.pid}`;
  return badArgs(
    `${id} is still running, in ${where}.`,
    `Follow it with amicus watch ${id}, or stop it with amicus abort ${id}.`,
  );
}

export function hasSession(project: string, id: string): boolean {
  return existsSync(sessionDir(project, id));
}

function idIsTaken(id: string): AmicusError {
  return badArgs(`The id ${id} is taken in this project.`, OTHER_ID);
}

export function checkIdIsFree(project: string, id: string): void {
  if (hasSession(project, id) || councilDir(project, id)) throw idIsTaken(id);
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

/** Before a resume: a run that another container held is free only once its claim has been seen to lie untouched. */
export async function awaitHolder(id: string, dir: string, onNotice?: (text: string) => void): Promise<void> {
  const onWait = (): void =>
    onNotice?.(`${id} ran in another container or before a restart. Checking that it has stopped.`);
  const holder = await watchHolder({ dir }, onWait);
  if (holder) throw alreadyRunning(id, holder);
}

/** Throws if another process took over the run in `dir` while this one was paused. */
export function checkStillHeld(dir: string): void {
  if (!held.get(dir)?.some((claim) => claim.lost)) return;
  const message = 'Another process resumed this run while this one was paused.';
  throw new AmicusError('INTERNAL', message, 'See its result with amicus list.');
}

interface RunPlace {
  project: string;
  id: string;
  dir: string;
  resumed: boolean;
}

/**
 * Claims the id, which two launches may want for different directories, and the directory, which two may want for
 * different ids. Returns the way to give both up.
 */
export function claimRun({ project, id, dir, resumed }: RunPlace): () => void {
  const claims: Claim[] = [];
  const release = (): void => {
    if (held.get(dir) === claims) held.delete(dir);
    for (const claim of claims.splice(0).reverse()) claim.release();
  };
  try {
    const ofId = idClaims(project, id);
    makeIgnoredDir(sessionStoreDir(project));
    makePrivateDir(ofId.dir);
    const idClaim = takeClaim(ofId);
    if ('holder' in idClaim) throw resumed ? alreadyRunning(id, idClaim.holder) : idIsTaken(id);
    claims.push(idClaim);
    if (!resumed) checkIdIsFree(project, id);
    makePrivateDir(dir);
    const dirClaim = takeClaim({ dir });
    if ('holder' in dirClaim) {
      throw resumed
        ? alreadyRunning(id, dirClaim.holder)
        : badArgs(`${dir} holds another run.`, phrase`Choose another ${option('outDir')}.`);
    }
    claims.push(dirClaim);
    revokeEarlierClaims({ dir });
    clearAbortRequests(dir);
    held.set(dir, claims);
    return release;
  } catch (error) {
    release();
    throw error;
  }
}
