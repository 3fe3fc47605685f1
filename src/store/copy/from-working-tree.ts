import { constants, copyFileSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { systemCodeOf } from '../../domain/errors.ts';
import { decodeText } from '../../domain/text/decode.ts';
import { type IgnoreFile, ignoreFile, isIgnored } from '../files/ignore-rules.ts';
import { isCouncilFile } from '../runs/council-files.ts';
import type { CopyWriter } from './copy-writer.ts';
import { gitEntries } from './git-output.ts';
import { HOLDER_NAME } from './holders.ts';

/** Synchronous calls are several times faster than the thread pool's, so the thread is given up between batches. */
const FILES_PER_TURN = 200;
/**
 * A clone shares blocks only until one side writes, unlike a hard link. Without EXCL each new file is first truncated,
 * which makes ext4 write it to the device when it is closed.
 */
const COPY_MODE = constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL;
const UNREADABLE = ['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM', 'EBUSY'];

/** A file that has just gone, or that the user may not read, is left out. */
function ifReadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (UNREADABLE.includes(systemCodeOf(error) ?? '')) return undefined;
    throw error;
  }
}

/** For a directory whose files git does not list: a submodule, or a project that is no repository. */
function* walk(writer: CopyWriter, directory: string, above: readonly IgnoreFile[] = []): Generator<string> {
  const entries = ifReadable(() => readdirSync(join(writer.original, directory), { withFileTypes: true })) ?? [];
  const hasRules = entries.some((entry) => entry.name === '.gitignore' && entry.isFile());
  const rules = hasRules && ifReadable(() => decodeText(readFileSync(join(writer.original, directory, '.gitignore'))));
  const ignoreFiles = rules ? [...above, ignoreFile(directory, rules)] : above;
  for (const entry of entries) {
    const path = posix.join(directory, entry.name);
    if (entry.name === 'node_modules' || HOLDER_NAME.test(entry.name) || writer.isLeftOut(path)) continue;
    if (isIgnored(entry.isDirectory() ? `${path}/` : path, ignoreFiles)) continue;
    if (entry.isDirectory()) yield* walk(writer, path, ignoreFiles);
    else yield path;
  }
}

async function listedByGit(writer: CopyWriter): Promise<string[]> {
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--exclude=node_modules/'];
  const listed = await gitEntries(writer.original, args).catch(() => []);
  const paths = new Set(listed.map((path) => path.replace(/\/$/, '')));
  return [...paths].filter((path) => !writer.isLeftOut(path) && !HOLDER_NAME.test(posix.basename(path)));
}

export async function copyWorkingTree(writer: CopyWriter): Promise<void> {
  const realDirectories = new Map([['.', true]]);
  // git still lists the files of a directory that has been replaced by a link.
  const isRealDirectory = (path: string): boolean => {
    let isReal = realDirectories.get(path);
    if (isReal === undefined) {
      const stats = ifReadable(() => lstatSync(join(writer.original, path)));
      isReal = isRealDirectory(posix.dirname(path)) && stats?.isDirectory() === true;
      realDirectories.set(path, isReal);
    }
    return isReal;
  };
  let steps = 0;
  const pause = async (): Promise<void> => {
    await nextTurn();
    writer.signal?.throwIfAborted();
  };

  const files = new Set<string>();
  const survey = async (paths: Iterable<string>): Promise<void> => {
    for (const path of paths) {
      if (++steps % FILES_PER_TURN === 0) await pause();
      const file = join(writer.original, path);
      const stats = isRealDirectory(posix.dirname(path)) ? ifReadable(() => lstatSync(file)) : undefined;
      if (stats?.isDirectory()) await survey(walk(writer, path));
      else if (stats?.isSymbolicLink()) writer.addLink(path, readlinkSync(file));
      else if (stats?.isFile() && !isCouncilFile(file)) {
        writer.count(path, stats.size);
        files.add(path);
      }
    }
  };
  // git also lists nothing for a project that a repository above it ignores.
  const listed = await listedByGit(writer);
  await survey(listed.length > 0 ? listed : walk(writer, ''));

  for (const path of files) {
    if (++steps % FILES_PER_TURN === 0) await pause();
    ifReadable(() => copyFileSync(join(writer.original, path), writer.prepare(path), COPY_MODE));
  }
}

export async function copyAllFiles(writer: CopyWriter, directory = ''): Promise<void> {
  const source = join(writer.original, directory);
  for (const [index, entry] of readdirSync(source, { withFileTypes: true }).entries()) {
    if (index % FILES_PER_TURN === 0) await nextTurn();
    writer.signal?.throwIfAborted();
    const path = directory ? `${directory}/${entry.name}` : entry.name;
    const file = source + sep + entry.name;
    if (writer.isLeftOut(path)) continue;
    if (entry.isDirectory()) await copyAllFiles(writer, path);
    else if (entry.isSymbolicLink()) writer.addLink(path, readlinkSync(file));
    else if (entry.isFile()) copyFileSync(file, writer.prepare(path), COPY_MODE);
  }
}
