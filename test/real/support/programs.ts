import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { inject } from 'vitest';
import { REPOSITORY } from '../../support/sandbox.ts';

export const CACHE = join(REPOSITORY, '.cache');

function onPath(name: string) {
  const directories = (process.env.PATH ?? '').split(delimiter);
  return directories.map((directory) => join(directory, name)).find(existsSync);
}

/** Tests have a scratch home and no proxy; an installer needs the real ones. */
export function install(command: string, args: string[], settings: NodeJS.ProcessEnv = {}) {
  mkdirSync(CACHE, { recursive: true });
  const env = { ...process.env, ...inject('installerEnv'), ...settings };
  return execFileSync(command, args, { cwd: CACHE, env, stdio: 'pipe', encoding: 'utf8' });
}

/** A program from PATH, or else from an npm package that is installed into .cache once. */
export function npmProgram(name: string, packageName: string) {
  const prefix = join(CACHE, name);
  const installed = join(prefix, 'node_modules', '.bin', name);
  const found = existsSync(installed) ? installed : onPath(name);
  if (!found) install('npm', ['install', '--prefix', prefix, packageName]);
  return found ?? installed;
}

/** A program from PATH, or else from a conda-forge package that is installed into .cache once. */
export function condaProgram(name: string, packageSpec: string) {
  const prefix = join(CACHE, name);
  const installed = join(prefix, 'bin', name);
  const found = existsSync(installed) ? installed : onPath(name);
  if (found) return found;
  if (!onPath('micromamba')) throw new Error(`This test needs ${name} on PATH, or micromamba to install it with.`);
  install('micromamba', ['create', '--yes', '--prefix', prefix, '--channel', 'conda-forge', packageSpec]);
  return installed;
}

/** A program from PATH, or else from a Go module that is built into .cache once. */
export function goProgram(name: string, moduleSpec: string) {
  const installed = join(CACHE, 'go-programs', name);
  const found = existsSync(installed) ? installed : onPath(name);
  if (!found) install('go', ['install', moduleSpec], { GOBIN: join(CACHE, 'go-programs') });
  return found ?? installed;
}

/** A Python that has one PyPI package, in an environment that is made in .cache once. */
export function pythonWith(packageName: string, requirement = packageName) {
  const prefix = join(CACHE, `python-${packageName}`);
  const python = join(prefix, 'bin', 'python');
  if (!existsSync(python)) install('python3', ['-m', 'venv', prefix]);
  install(python, ['-m', 'pip', 'install', '--quiet', requirement]);
  return python;
}
