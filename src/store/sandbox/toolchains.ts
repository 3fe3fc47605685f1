// The parts of this machine that a sandbox may read: compilers, interpreters and their caches of public packages.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { isDirectory, isFile, pathWithin, realPath } from '../files/inspect.ts';
import { findCommand } from '../find-command.ts';
import { configDir } from '../paths.ts';

export const SYSTEM_DIRS = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'];

const PROGRAMS = ['node', 'npm', 'pnpm', 'yarn', 'python3', 'python', 'pytest', 'go', 'java', 'mvn', 'ruby', 'dotnet'];

/** By the variable that moves each, its usual place in the home and the parts that hold no token. */
const MANAGERS: Record<string, [string, ...string[]]> = {
  PYENV_ROOT: ['.pyenv', ''],
  RBENV_ROOT: ['.rbenv', ''],
  ASDF_DATA_DIR: ['.asdf', ''],
  VOLTA_HOME: ['.volta', ''],
  RUSTUP_HOME: ['.rustup', ''],
  CARGO_HOME: ['.cargo', 'bin', 'registry', 'git'],
  MISE_DATA_DIR: ['.local/share/mise', 'installs', 'shims'],
  UV_PYTHON_INSTALL_DIR: ['.local/share/uv/python', ''],
  COREPACK_HOME: ['.cache/node/corepack', ''],
};
const HOME_PATHS = ['.m2/repository', '.tool-versions'];
const PREFIX_PARTS = ['bin', 'lib', 'lib64', 'libexec', 'include'];
/** An installation of Go, a JDK, conda, Homebrew, Maven or a virtual environment, all of which is toolchain. */
const WHOLE_PREFIX_MARKS = ['pkg/tool', 'lib/modules', 'conda-meta', 'Cellar', 'bin/m2.conf', 'pyvenv.cfg'];

function goModuleCache(): string {
  const { GOMODCACHE, GOPATH } = process.env;
  return GOMODCACHE || join(GOPATH?.split(delimiter)[0] || join(homedir(), 'go'), 'pkg', 'mod');
}

function managerHome(variable: string): string {
  return process.env[variable] || join(homedir(), MANAGERS[variable]?.[0] ?? '');
}

/** The variables by which toolchains find themselves. */
export function toolchainEnvironment(): Record<string, string> {
  const places = Object.keys(MANAGERS).map((variable) => [variable, managerHome(variable)]);
  const versions = ['GOROOT', 'GOFLAGS', 'JAVA_HOME', 'PYENV_VERSION', 'RBENV_VERSION', 'RUSTUP_TOOLCHAIN'];
  return Object.fromEntries([
    ...[...places, ['GOMODCACHE', goModuleCache()]].filter(([, path = '']) => existsSync(path)),
    ...versions.flatMap((variable) => (process.env[variable] ? [[variable, process.env[variable]]] : [])),
  ]);
}

/** The installation that a virtual environment was made from. The project can write pyvenv.cfg, so it is checked. */
function basePython(environment: string): string[] {
  const settings = join(environment, 'pyvenv.cfg');
  const home = isFile(settings) && /^home\s*=\s*(\/.*?)\s*$/m.exec(readFileSync(settings, 'utf8'))?.[1];
  if (!home) return [];
  const prefixes = [dirname(home), dirname(dirname(realPath(join(environment, 'bin', 'python'))))];
  const hasStandardLibrary = (prefix: string): boolean =>
    isDirectory(join(prefix, 'lib')) &&
    readdirSync(join(prefix, 'lib')).some(
      (name) => /^(?:python|pypy)\d/.test(name) && isFile(join(prefix, 'lib', name, 'os.py')),
    );
  return prefixes.filter(hasStandardLibrary).flatMap((prefix) => PREFIX_PARTS.map((part) => join(prefix, part)));
}

/** A directory of programs, with the libraries that are installed beside it. */
function installationOf(directory: string): string[] {
  const prefix = dirname(directory);
  if (basename(directory) !== 'bin' || prefix === homedir()) return [directory];
  const isWhole = WHOLE_PREFIX_MARKS.some((mark) => existsSync(join(prefix, mark)));
  return isWhole ? [prefix, ...basePython(prefix)] : PREFIX_PARTS.map((part) => join(prefix, part));
}

/** The outermost directory of packages that a program lies in, or else its installation. */
export function programHome(program: string): string[] {
  const real = realPath(program);
  const packages = /^.*?\/node_modules(?=\/)/.exec(real)?.[0];
  return packages ? [packages] : [real, ...installationOf(dirname(real))];
}

/** Drops what does not exist, what would expose a private directory, and what lies inside another entry. */
export function safeToShow(paths: readonly string[], root: string): string[] {
  const isPrivate = (path: string): boolean =>
    [homedir(), configDir(), tmpdir(), root].some((dir) => pathWithin(realPath(path), realPath(dir)) !== undefined);
  const kept = [...new Set(paths)].filter((path) => isAbsolute(path) && existsSync(path) && !isPrivate(path));
  return kept.filter((path) => !kept.some((other) => other !== path && pathWithin(other, path) !== undefined));
}

/** `environments` are the project's virtual environments. Nothing inside `root` is a toolchain. */
export function findToolchains(root: string, environments: readonly string[] = []): string[] {
  const isOutside = (path: string): boolean =>
    [root, ...SYSTEM_DIRS].every((dir) => pathWithin(dir, path) === undefined);
  const onPath = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  const programs = [process.execPath, ...PROGRAMS.flatMap((name) => findCommand(name) ?? [])];
  const found = [
    ...onPath.flatMap(installationOf),
    ...programs.flatMap(programHome),
    ...environments.flatMap(basePython),
    ...Object.entries(MANAGERS).flatMap(([name, [, ...parts]]) => parts.map((part) => join(managerHome(name), part))),
    ...HOME_PATHS.map((path) => join(homedir(), path)),
    ...[goModuleCache(), process.env.GOROOT ?? '', process.env.JAVA_HOME ?? ''],
  ];
  return safeToShow(found.filter(isOutside), root);
}
