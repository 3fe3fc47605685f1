import { type Dirent, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '../../../domain/text/decode.ts';
import { type IgnoreFile, ignoreFile, isIgnored, rulesAbove } from '../../../store/files/ignore-rules.ts';
import { barrier, confine, kindOf, type PathScope, type ProjectPath } from '../../../store/files/path-scope.ts';

type Entry = ProjectPath & { name: string; isDirectory: boolean };

function childOf(directory: ProjectPath, name: string): ProjectPath {
  return { real: join(directory.real, name), shown: directory.shown ? `${directory.shown}/${name}` : name };
}

function direntsOf(directory: ProjectPath): Dirent[] {
  return readdirSync(directory.real, { withFileTypes: true }).sort((one, other) => (one.name < other.name ? -1 : 1));
}

function entryOf(scope: PathScope, directory: ProjectPath, dirent: Dirent): Entry | undefined {
  const { name } = dirent;
  const path = childOf(directory, name);
  if (barrier(scope, path)) return undefined;
  if (dirent.isFile() || dirent.isDirectory()) return { ...path, name, isDirectory: dirent.isDirectory() };
  try {
    // A link to a directory is not followed: it can loop, and its files are found under their own names.
    const target = confine(scope, path.shown);
    return kindOf(target) === 'file' ? { ...path, real: target.real, name, isDirectory: false } : undefined;
  } catch {
    return undefined;
  }
}

/** Those in reach, by name. */
export function entriesOf(scope: PathScope, directory: ProjectPath): Entry[] {
  return direntsOf(directory).flatMap((dirent) => entryOf(scope, directory, dirent) ?? []);
}

function ignoreFileIn(scope: PathScope, directory: string): IgnoreFile[] {
  try {
    const file = confine(scope, join(directory, '.gitignore'));
    if (kindOf(file) !== 'file') return [];
    return [ignoreFile(directory, decodeText(readFileSync(file.real)) ?? '')];
  } catch {
    return [];
  }
}

function* walk(scope: PathScope, directory: ProjectPath, above: readonly IgnoreFile[]): Generator<ProjectPath> {
  let dirents: Dirent[];
  try {
    dirents = direntsOf(directory);
  } catch {
    return;
  }
  const hasRules = dirents.some(({ name }) => name === '.gitignore');
  const ignoreFiles = hasRules ? [...above, ...ignoreFileIn(scope, directory.shown)] : above;
  for (const dirent of dirents) {
    // The rules come first, since telling a council's files reads its run.json, and those files are mostly ignored.
    const shown = childOf(directory, dirent.name).shown + (dirent.isDirectory() ? '/' : '');
    if (dirent.name === 'node_modules' || isIgnored(shown, ignoreFiles)) continue;
    const entry = entryOf(scope, directory, dirent);
    if (entry?.isDirectory) yield* walk(scope, entry, ignoreFiles);
    else if (entry) yield entry;
  }
}

/** The files at or under a path, less those that git ignores. An ignored path is searched when it is asked for. */
export function filesUnder(scope: PathScope, start: ProjectPath): Iterable<ProjectPath> {
  if (kindOf(start) === 'file') return [start];
  const above = rulesAbove(start.shown ? start.shown.split('/') : [], (directory) => ignoreFileIn(scope, directory));
  return walk(scope, start, above === 'ignored' ? [] : above);
}
