import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, posix, resolve } from 'node:path';
import { isCredentialPath } from '../../domain/credential-files.ts';
import { badArgs, systemCodeOf } from '../../domain/errors.ts';
import { type DiffFile, linesOf } from '../../domain/material/diff.ts';
import { decodeText } from '../../domain/text/decode.ts';
import { type IgnoreFile, ignoreFile, isIgnored, rulesAbove } from '../../store/files/ignore-rules.ts';
import { pathWithin, realPath } from '../../store/files/inspect.ts';
import { readStart } from '../../store/files/read.ts';
import { isCouncilFile } from '../../store/runs/council-files.ts';
import type { CredentialFile } from './credential-content.ts';
import { decodeKeepingLines } from './decode.ts';
import { omissionByPath } from './omissions.ts';

const MAX_CREDENTIAL_BYTES = 65_536;
const SNIFFED_BYTES = 8192;

/** A path that the user typed, from `root` and with forward slashes. Links are resolved, but for a last one. */
export function pathFromRoot(root: string, project: string, typed: string): string {
  const absolute = resolve(realPath(project), typed);
  const path = pathWithin(root, join(realPath(dirname(absolute)), basename(absolute)));
  if (path !== undefined) return path || '.';
  throw badArgs(`${typed} is outside the project, ${root}.`, 'Run the review from there, or name it with --cwd.');
}

export function kindOfPath(root: string, path: string): 'missing' | 'directory' | 'other' {
  const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
  if (!stats) return 'missing';
  return stats.isDirectory() ? 'directory' : 'other';
}

function readContent(file: string, kind: 'added' | 'kept', maxBytes: number): Pick<DiffFile, 'lines' | 'special'> {
  const stats = lstatSync(file);
  if (stats.isSymbolicLink() || realpathSync.native(dirname(file)) !== dirname(file)) {
    return { lines: [], special: 'link' };
  }
  if (!stats.isFile()) return { lines: [], special: stats.isDirectory() ? 'nested-repository' : 'binary' };
  if (isCouncilFile(file)) return { lines: [], special: 'generated' };
  // UTF-16 takes twice the bytes. Of a larger file the start is enough to tell binary or generated from too large.
  const fits = stats.size <= 2 * maxBytes;
  const text = decodeKeepingLines(readStart(file, fits ? stats.size : SNIFFED_BYTES));
  if (text === null) return { lines: [], special: 'binary' };
  const shown = fits && text.length <= maxBytes ? text : text.slice(0, SNIFFED_BYTES);
  const lines = Array.from(linesOf(shown), (line, index) => ({ kind, text: line, number: index + 1 }));
  return { lines, special: fits && shown === text ? undefined : 'too-large' };
}

/** Reads one file at a time, never through a link, and none that its path rules out. */
export function* readWorkingFiles(
  root: string,
  paths: readonly string[],
  change: 'added' | 'whole file',
  maxBytes: number,
): Generator<DiffFile> {
  for (const path of paths) {
    const unread: DiffFile = { path, change, lines: [] };
    try {
      const kind = change === 'added' ? 'added' : 'kept';
      yield omissionByPath(path) ? unread : { ...unread, ...readContent(resolve(root, path), kind, maxBytes) };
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
    const isLeaf = !entry.isDirectory() || omissionByPath(`${path}/`) || existsSync(join(root, path, '.git'));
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
        const text = decodeKeepingLines(readStart(join(directory, entry.name), MAX_CREDENTIAL_BYTES));
        return { path: entry.name, text: text ?? '' };
      } catch {
        return [];
      }
    }),
  );
}
