import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { editEnvText, parseEnvText } from '../../domain/config/env-text.ts';
import { MEGABYTE } from '../../domain/units.ts';
import { readUserText } from '../files/user-file.ts';
import { configDir } from '../paths.ts';

export function envPath(): string {
  return join(resolve(process.env.AMICUS_ENV_DIR || configDir()), '.env');
}

function envText(): string {
  return existsSync(envPath()) ? readUserText(envPath(), 'The key file', MEGABYTE) : '';
}

/** The values never enter process.env, so no child process inherits them. */
export function readEnvFile(): Map<string, string> {
  return parseEnvText(envText());
}

export interface Variable {
  name: string;
  value: string;
  source: 'environment' | '.env';
}

/** The first of `names` that is set. The environment beats .env, and an empty value is unset. */
export function findVariable(names: readonly string[]): Variable | undefined {
  const first = (source: Variable['source'], read: (name: string) => string | undefined): Variable | undefined =>
    names.map((name) => ({ name, value: read(name)?.trim() ?? '', source })).find(({ value }) => value);
  return first('environment', (name) => process.env[name]) ?? first('.env', (name) => readEnvFile().get(name));
}

/** Undefined removes a variable. */
export async function updateEnvFile(changes: Record<string, string | undefined>): Promise<void> {
  const { editFile } = await import('./edit-file.ts');
  await editFile(envPath(), (save) => save(editEnvText(envText(), changes)));
}
