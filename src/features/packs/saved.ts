import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { SAVED_NAME } from '../../domain/pack-names.ts';
import { configDir } from '../../store/paths.ts';

const EXTENSIONS = { packs: '.json', templates: '.md' };
type Shelf = keyof typeof EXTENSIONS;

export function savedPath(shelf: Shelf, name: string): string {
  return join(configDir(), shelf, `${name}${EXTENSIONS[shelf]}`);
}

export function isSaved(shelf: Shelf, name: string): boolean {
  return SAVED_NAME.test(name) && existsSync(savedPath(shelf, name));
}

export function savedNames(shelf: Shelf): string[] {
  const directory = join(configDir(), shelf);
  return (existsSync(directory) ? readdirSync(directory) : [])
    .filter((file) => file.endsWith(EXTENSIONS[shelf]))
    .map((file) => file.slice(0, -EXTENSIONS[shelf].length))
    .filter((name) => SAVED_NAME.test(name))
    .sort();
}
