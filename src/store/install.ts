import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

// Built, this code lies in dist; the tests also run it from src/store.
const packageRoot = join(import.meta.dirname, basename(import.meta.dirname) === 'dist' ? '..' : '../..');

/** A file that ships with this copy of amicus, such as `packagePath('dist', 'cli.js')`. */
export function packagePath(...segments: string[]): string {
  return join(packageRoot, ...segments);
}

export function readPackageFile(...segments: string[]): string {
  return readFileSync(packagePath(...segments), 'utf8');
}

export function packageVersion(): string {
  return JSON.parse(readPackageFile('package.json')).version;
}
