import { readdirSync, realpathSync, statSync } from 'node:fs';
import { isDirectory } from '../../../store/files/inspect.ts';
import { LINE_FEED, readStart } from '../../../store/files/read.ts';
import { parseRecord } from './backward-lines.ts';

const MAX_FIRST_LINE_BYTES = 512 * 1024;

export function namesIn(directory: string): string[] {
  return isDirectory(directory) ? readdirSync(directory) : [];
}

/** Those of the paths that are files, the one modified last first. */
export function newestFirst(paths: readonly string[]): string[] {
  const dated = paths.flatMap((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? { path, atMs: stats.mtimeMs } : [];
  });
  return dated.sort((one, other) => other.atMs - one.atMs).map(({ path }) => path);
}

/** The ways in which a host may have written the project's path. */
export function pathsOf(project: string): string[] {
  return [...new Set([project, realpathSync(project).normalize('NFC')])];
}

export function firstRecord<Parsed extends object>(path: string): Parsed | undefined {
  const start = readStart(path, MAX_FIRST_LINE_BYTES);
  return parseRecord(start.includes(LINE_FEED) ? start.subarray(0, start.indexOf(LINE_FEED)) : start);
}
