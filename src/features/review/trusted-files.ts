// The files that set a review's rules are read from a state that the change under review cannot have edited.
import { statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isCredentialPath } from '../../domain/credential-files.ts';
import { decodeText } from '../../domain/text/decode.ts';
import { MEGABYTE } from '../../domain/units.ts';
import { isFile, pathWithin, realPath } from '../../store/files/inspect.ts';
import { readStart } from '../../store/files/read.ts';
import type { Git } from './git.ts';
import { type Tree, treeOf } from './repository.ts';

const MAX_FILE_BYTES = MEGABYTE;
const LINK_MODE = '120000';

/**
 * The text of a file, given by its path from the repository's root, or undefined if there is none. It is asked for
 * many paths that do not exist. It rejects when the file is there and cannot be read.
 */
export type ReadTrustedFile = (path: string) => Promise<string | undefined>;

/** A file under .amicus/, such as `config.json`. Pass a source's `readTrusted`, so that a change cannot excuse itself. */
export function readTeamFile(read: ReadTrustedFile, name: string): Promise<string | undefined> {
  return read(`.amicus/${name}`);
}

export function trustedText(bytes: Uint8Array, size: number): string {
  if (size > MAX_FILE_BYTES) throw new Error(`it is over ${MAX_FILE_BYTES / MEGABYTE} MB`);
  const text = decodeText(bytes);
  if (text === null) throw new Error('it is binary, not text');
  return text;
}

/** A link is followed once, within the commit, as from CLAUDE.md to AGENTS.md. */
function filesAtRevision(git: Git, tree: Tree): ReadTrustedFile {
  const read = async (path: string, mayBeLink: boolean): Promise<string | undefined> => {
    const entry = tree.get(path);
    if (!entry || isCredentialPath(path) || (entry.mode === LINK_MODE && !mayBeLink)) return undefined;
    let text: string | undefined;
    for await (const blob of git.blobs([entry.id], MAX_FILE_BYTES)) text = blob && trustedText(blob.bytes, blob.size);
    if (text === undefined) throw new Error('git does not have its content');
    return entry.mode === LINK_MODE ? read(posix.join(posix.dirname(path), text), false) : text;
  };
  return (path) => read(path, true);
}

/** Lists the commit's files only when one is asked for. */
export function filesInCommit(git: Git, revision: string): ReadTrustedFile {
  let tree: Promise<Tree> | undefined;
  return async (path) => {
    tree ??= treeOf(git, revision);
    return filesAtRevision(git, await tree)(path);
  };
}

/** For a review with no base. A file that `isUnderReview` is not read, nor is one behind a link out of the project. */
export function filesOnDisk(root: string, isUnderReview: (path: string) => boolean = () => false): ReadTrustedFile {
  return async (path) => {
    if (!isFile(join(root, path))) return undefined;
    const real = realPath(join(root, path));
    const inside = pathWithin(root, real);
    if (inside === undefined || isCredentialPath(inside) || [path, inside].some(isUnderReview)) return undefined;
    const { size } = statSync(real);
    return trustedText(readStart(real, Math.min(size, MAX_FILE_BYTES)), size);
  };
}

/** The directories from the root, which is '', down to the one that holds `path`. */
export function directoriesAbove(path: string): string[] {
  const parts = path.split('/').slice(0, -1);
  return ['', ...parts.map((_, at) => `${parts.slice(0, at + 1).join('/')}/`)];
}
