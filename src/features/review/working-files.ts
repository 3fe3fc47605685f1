import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, posix, resolve } from 'node:path';
import { isCredentialPath } from '../../domain/credential-files.ts';
import { badArgs, systemCodeOf } from '../../domain/errors.ts';
import type { DiffFile } from '../../domain/material/diff.ts';
import { option } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';
import { decodeText } from '../../domain/text/decode.ts';
import { type IgnoreFile, ignoreFile, isIgnored, rulesAbove } from '../../store/files/ignore-rules.ts';
import { pathWithin, realPath } from '../../store/files/inspect.ts';
import { readStart } from '../../store/files/read.ts';
import { isCouncilFile } from '../../store/runs/council-files.ts';
import { type CredentialFile, MAX_CREDENTIAL_BYTES } from './credential-content.ts';
import { binaryKind, contentOf } from './file-content.ts';

const SNIFFED_BYTES = 8192;
/** What package managers and build tools fill. Under `src`, a directory named `dist` is more likely to be source. */
const TOOL_DIRECTORY =
  /(?:^|\/)(?:node_modules|bower_components|(?<!(?:^|\/)src\/.*)dist|\.next|\.nuxt|\.venv|\.yarn|__pycache__|__generated__|amicus_sessions)\//;

/** A path that the user typed, from `root` and with forward slashes. Links are resolved, but for a last one. */
export function pathFromRoot(root: string, project: string, typed: string): string {
  const absolute = resolve(realPath(project), typed);
  const path = pathWithin(root, join(realPath(dirname(absolute)), basename(absolute)));
  if (path !== undefined) return path || '.';
  throw badArgs(
    `${typed} is outside the project, ${root}.`,
    phrase`Run the review from there, or name it with ${option('project')}.`,
  );
}

export function kindOfPath(root: string, path: string): 'missing' | 'directory' | 'other' {
  const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
  if (!stats) return 'missing';
  return stats.isDirectory() ? 'directory' : 'other';
}

/**
 * Replaces the untracked files of a directory such as node_modules/ with that directory. One that holds a tracked file
 * is source, whatever its name, and so is one that the user named.
 */
export function foldToolDirectories(
  untracked: readonly string[],
  tracked: readonly string[],
  named: readonly string[],
): string[] {
  const toolDirectoryOf = (path: string): string | undefined => {
    const found = TOOL_DIRECTORY.exec(path);
    return found ? path.slice(0, found.index + found[0].length) : undefined;
  };
  const kept = new Set([...tracked, ...named.map((path) => `${path}/`)].map(toolDirectoryOf));
  const folded = untracked.map((path) => {
    const directory = toolDirectoryOf(path);
    return directory === undefined || kept.has(directory) ? path : directory;
  });
  return [...new Set(folded)];
}

function readContent(root: string, path: string, kind: 'added' | 'kept', maxChars: number): Partial<DiffFile> {
  const file = resolve(root, path);
  const stats = lstatSync(file);
  if (stats.isSymbolicLink() || realpathSync.native(dirname(file)) !== dirname(file)) return { special: 'link' };
  if (stats.isDirectory()) {
    const isFolded = path.endsWith('/') && !existsSync(join(file, '.git'));
    return { special: isFolded ? 'generated' : 'nested-repository' };
  }
  if (!stats.isFile()) return { special: 'binary' };
  if (isCouncilFile(file)) return { special: 'generated' };
  // UTF-16 takes twice the bytes. Of a larger file the start is enough to tell binary or generated from too large.
  const fits = stats.size <= 2 * maxChars;
  const bytes = readStart(file, fits ? stats.size : SNIFFED_BYTES);
  const content = contentOf(bytes);
  if (!content) return { special: binaryKind(path, bytes) };
  const lines = content.lines.map((text, index) => ({ kind, text, number: index + 1 }));
  return { lines, isGuessed: content.isGuessed, special: fits ? undefined : 'too-large' };
}

/** Reads one file at a time, never through a link, and never a credential file. */
export function* readWorkingFiles(
  root: string,
  paths: readonly string[],
  change: 'added' | 'whole file',
  maxChars: number,
): Generator<DiffFile> {
  for (const path of paths) {
    const unread: DiffFile = { path, change, lines: [] };
    try {
      const kind = change === 'added' ? 'added' : 'kept';
      yield isCredentialPath(path) ? unread : { ...unread, ...readContent(root, path, kind, maxChars) };
    } catch (error) {
      // Git still lists a file that was deleted. A name that is not UTF-8 only seems to be gone.
      if (systemCodeOf(error) !== 'ENOENT' || path.includes('\ufffd')) yield { ...unread, special: 'unreadable' };
    }
  }
}

function ignoreFileIn(root: string, directory: string): IgnoreFile {
  const file = join(root, directory, '.gitignore');
  const text = existsSync(file) ? (decodeText(readFileSync(file)) ?? '') : '';
  return ignoreFile(directory === '.' ? '' : directory, text);
}

function walk(root: string, directory: string, above: readonly IgnoreFile[]): string[] {
  const ignoreFiles = [...above, ignoreFileIn(root, directory)];
  return readdirSync(join(root, directory), { withFileTypes: true }).flatMap((entry) => {
    const path = posix.join(directory, entry.name);
    const slash = entry.isDirectory() ? '/' : '';
    if (isIgnored(path + slash, ignoreFiles)) return [];
    const isToolDirectory = TOOL_DIRECTORY.test(`${path}/`) && !TOOL_DIRECTORY.test(`${directory}/`);
    const isLeaf = !entry.isDirectory() || isToolDirectory || existsSync(join(root, path, '.git'));
    return isLeaf ? path + slash : walk(root, path, ignoreFiles);
  });
}

/** For a project that is not a repository: its files as git would list them. */
export function walkFiles(root: string, directory: string): string[] {
  const above = rulesAbove(directory === '.' ? [] : directory.split('/'), (parent) => [ignoreFileIn(root, parent)]);
  return above === 'ignored' ? [] : walk(root, directory, above);
}

/** The credential files that lie directly in these directories, whether git ignores them or not. */
export function credentialsOnDisk(directories: readonly string[]): CredentialFile[] {
  return [...new Set(directories)].flatMap((directory) =>
    readdirSync(directory, { withFileTypes: true }).flatMap((entry) => {
      if (!entry.isFile() || !isCredentialPath(entry.name)) return [];
      try {
        const text = decodeText(readStart(join(directory, entry.name), MAX_CREDENTIAL_BYTES));
        return { path: entry.name, text: text ?? '' };
      } catch {
        return [];
      }
    }),
  );
}
