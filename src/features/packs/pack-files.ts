import { createHash } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { PackRecord } from '../../domain/documents/runs/run.ts';
import type { Pack } from '../../domain/documents/setup/pack.ts';
import { AmicusError, toAmicusError } from '../../domain/errors.ts';
import { sortedJson } from '../../domain/json.ts';
import { isFileReference } from '../../domain/pack-names.ts';
import { nearestNames } from '../../domain/text/nearest.ts';
import { readUserJson } from '../../store/files/user-json.ts';
import { makePrivateDir, writeJson } from '../../store/files/write.ts';
import { checkPack } from './check.ts';
import { isSaved, savedNames, savedPath } from './saved.ts';

export interface StoredPack {
  pack: Pack;
  path: string;
  record: PackRecord;
}

function notFound(reference: string): AmicusError {
  const [nearest] = nearestNames(basename(reference), savedNames('packs'));
  const hint = nearest ? `Did you mean ${nearest}?` : 'Run amicus pack list to see the saved ones.';
  return new AmicusError('PACK_NOT_FOUND', `There is no pack "${reference}".`, hint);
}

function readPackFile(path: string): unknown {
  try {
    return readUserJson(path, 'The pack');
  } catch (error) {
    const { message, hint } = toAmicusError(error);
    throw new AmicusError('PACK_INVALID', message, hint);
  }
}

/** `reference` is the name of a saved pack, or a file. */
export function readPack(reference: string): StoredPack {
  const source = isSaved('packs', reference) ? 'dir' : 'path';
  const path = source === 'dir' ? savedPath('packs', reference) : resolve(reference);
  if (source === 'path' && !(isFileReference(reference, '.json') && existsSync(path))) throw notFound(reference);
  const written = readPackFile(path);
  const pack = checkPack(written, path);
  const hash = createHash('sha256').update(sortedJson(written)).digest('hex').slice(0, 12);
  return { pack, path, record: { name: pack.name, version: pack.version, hash, source } };
}

export function writePack(pack: Pack): void {
  const path = savedPath('packs', pack.name);
  makePrivateDir(dirname(path));
  writeJson(path, pack);
}

/** Returns the path that it had. */
export function deletePack(name: string): string {
  if (!isSaved('packs', name)) throw notFound(name);
  rmSync(savedPath('packs', name));
  return savedPath('packs', name);
}
