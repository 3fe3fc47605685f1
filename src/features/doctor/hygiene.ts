import { chmodSync, existsSync, lstatSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { HOUR_MS } from '../../domain/units.ts';
import { configPath } from '../../store/config/config.ts';
import { envPath } from '../../store/config/env-file.ts';
import { isDirectory } from '../../store/files/inspect.ts';
import { PRIVATE_FILE, TEMP_SUFFIX } from '../../store/files/write.ts';
import { configDir, sessionStoreDir } from '../../store/paths.ts';

/** No write takes this long, so an older temporary file was left by a process that died. */
const STALE_TEMP_MS = HOUR_MS;

/** The config and key files that other users may open. Windows has no such modes. */
export function exposedFiles(): string[] {
  if (process.platform === 'win32') return [];
  return [configPath(), envPath()].filter((path) => existsSync(path) && statSync(path).mode & 0o077);
}

export function makePrivate(path: string): void {
  chmodSync(path, PRIVATE_FILE);
}

/** Looks in the directory and in those directly inside it, and follows no link out of it. */
function staleTempsIn(directory: string, depth = 1): string[] {
  if (!isDirectory(directory)) return [];
  return readdirSync(directory, { withFileTypes: true }).flatMap((entry) => {
    const path = join(directory, entry.name);
    if (entry.isDirectory()) return depth > 0 ? staleTempsIn(path, depth - 1) : [];
    const writtenAt = entry.name.endsWith(TEMP_SUFFIX) && lstatSync(path, { throwIfNoEntry: false })?.mtimeMs;
    return writtenAt && Date.now() - writtenAt > STALE_TEMP_MS ? path : [];
  });
}

export function staleTempFiles(project: string): string[] {
  return [configDir(), sessionStoreDir(project)].flatMap((directory) => staleTempsIn(directory));
}

export function removeFile(path: string): void {
  rmSync(path, { force: true });
}
