import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { checkConfig } from '../../domain/config/check-config.ts';
import type { Config } from '../../domain/config/config.ts';
import { MEGABYTE } from '../../domain/units.ts';
import { readUserText } from '../files/user-file.ts';
import { readUserJson } from '../files/user-json.ts';
import { configDir } from '../paths.ts';

const WHAT = 'The config file';
const MAX_CONFIG_BYTES = 5 * MEGABYTE;

export function configPath(): string {
  return join(configDir(), 'config.json');
}

function configText(): string {
  return existsSync(configPath()) ? readUserText(configPath(), WHAT, MAX_CONFIG_BYTES) : '';
}

/** A missing or empty file is an empty config. A broken one is an error that names the line or the key. */
export function loadConfig(): Config {
  return configText().trim() ? checkConfig(readUserJson(configPath(), WHAT), configPath()) : {};
}

/** `change` edits the config in place, under a lock. Comments and unknown keys stay. */
export async function updateConfig<Result>(change: (config: Config) => Result): Promise<Result> {
  const [{ editFile }, { editJsonText }] = await Promise.all([
    import('./edit-file.ts'),
    import('../../domain/config/json-text.ts'),
  ]);
  return editFile(configPath(), (save) => {
    const before = loadConfig();
    const after = structuredClone(before);
    const result = change(after);
    checkConfig(after, configPath());
    save(editJsonText(configText().trim() || '{}', before, after));
    return result;
  });
}
