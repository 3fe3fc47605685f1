import { type Dirent, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '../../../domain/text/decode.ts';
import { type IgnoreFile, ignoreFile, isIgnored, rulesAbove } from '../../../store/files/ignore-rules.ts';
import { barrier, confine, kindOf, type ProjectPath, type Reach } from './reach.ts';

type Entry = ProjectPath & { name: string; isDirectory: boolean };

function childOf(directory: ProjectPath, name: string): ProjectPath {
  return { real: join(directory.real, name), shown: directory.shown ? `${directory.shown}/${name}` : name };
}

function direntsOf(directory: ProjectPath): Dirent[] {
  return readdirSync(directory.real, { withFileTypes: true }).sort((one, other) => (one.name < other.name ? -1 : 1));
}

function entryOf(reach: Reach, directory: ProjectPath, dirent: Dirent): Entry | undefined {
  const { name } = dirent;
  const path = childOf(directory, name);
  if (barrier(reach, path)) return undefined;
  if (dirent.isFile() || dirent.isDirectory()) return { ...path, name, isDirectory: dirent.isDirectory() };
  try {
    // A link to a directory is not followed: it can loop, and its files are found under their own names.
    const target = confine(reach, path.shown);
    return kindOf(target) === 'file' ? { ...path, real: target.real, name, isDirectory: false } : undefined;
  } catch {
    return undefined;
  }
}

/** Those in reach, by name. */
export function entriesOf(reach: Reach, directory: ProjectPath): Entry[] {
  return direntsOf(directory).flatMap((dirent) => entryOf(reach, directory, dirent) ?? []);
}

function ignoreFileIn(reach: Reach, directory: string): IgnoreFile[] {
  try {
    const file = confine(reach, join(directory, '.gitignore'));
    if (kindOf(file) !== 'file') return [];
    return [ignoreFile(directory, decodeText(readFileSync(file.real)) ?? '')];
  } catch {
    return [];
  }
}

function* walk(reach: Reach, directory: ProjectPath, above: readonly IgnoreFile[]): Generator<ProjectPath> {
  let dirents: Dirent[];
  try {
    dirents = direntsOf(directory);
  } catch {
    return;
  }
  const hasRules = dirents.some(({ name }) => name === '.gitignore');
  const ignoreFiles = hasRules ? [...above, ...ignoreFileIn(reach, directory.shown)] : above;
  for (const dirent of dirents) {
    // The rules come first, since telling a council's files reads its run.json, and those files are mostly ignored.
    const shown = childOf(directory, dirent.name).shown + (dirent.isDirectory() ? '/' : '');
    if (dirent.name === 'node_modules' || isIgnored(shown, ignoreFiles)) continue;
    const entry = entryOf(reach, directory, dirent);
    if (entry?.isDirectory) yield* walk(reach, entry, ignoreFiles);
    else if (entry) yield entry;
  }
}

/** The files at or under a path, less those that git ignores. An ignored path is searched when it is asked for. */
export function filesUnder(reach: Reach, start: ProjectPath): Iterable<ProjectPath> {
  if (kindOf(start) === 'file') return [start];
  const above = rulesAbove(start.shown ? start.shown.split('/') : [], (directory) => ignoreFileIn(reach, directory));
  return walk(reach, start, above === 'ignored' ? [] : above);
}
