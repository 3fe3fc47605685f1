// Lends the project's installed packages to a copy, read-only, so that the project's own imports resolve to the copy.
import { existsSync, lstatSync, mkdirSync, readdirSync, readlinkSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, posix, relative, resolve } from 'node:path';
import { isCredentialPath } from '../../domain/credential-files.ts';
import { isDirectory, isFile, pathWithin, realPath } from '../files/inspect.ts';
import type { Mount } from './backend.ts';

const PYTHON_MANIFEST = /^(?:pyproject\.toml|setup\.(?:py|cfg)|requirements.*\.txt|Pipfile)$/;
const OTHER_MANIFEST = /^(?:package\.json|composer\.json|Gemfile|go\.mod)$/;
/** Caches, which test runners write to. The copy gets new ones. */
const CACHES = /^\.(?:cache|tmp|vite.*)$/;
/** Named node_modules, so that packages find each other there. */
export const INSTALLED = '.installed/node_modules';

export interface Dependency {
  kind: 'node_modules' | 'virtualenv' | 'vendor';
  /** From the root, with forward slashes. */
  path: string;
  /** With its links resolved. */
  source: string;
}

export interface Installed {
  dependencies: Dependency[];
  /** From the root: where the project's own Python packages are. */
  pythonPaths: string[];
}

/** The code under review can add a link that leads anywhere, so each kind is known by what the link leads to. */
function kindOf(name: string, source: string, isInCopy: boolean): Dependency['kind'] | undefined {
  if (!isDirectory(source)) return undefined;
  if (name === 'node_modules' && basename(source) === name) return name;
  if (isFile(join(source, 'pyvenv.cfg')) && isDirectory(join(source, 'lib'))) return 'virtualenv';
  return name === 'vendor' && !isInCopy ? name : undefined;
}

/** Looks beside each manifest that the copy has, and at the root. */
export function findInstalled(root: string, copy: string): Installed {
  const installed: Installed = { dependencies: [], pythonPaths: [] };
  const visit = (directory: string): void => {
    const entries = readdirSync(join(copy, directory), { withFileTypes: true });
    const isPython = entries.some(({ name }) => PYTHON_MANIFEST.test(name));
    const isPackage = directory === '.' || isPython || entries.some(({ name }) => OTHER_MANIFEST.test(name));
    const original = join(root, directory);
    const found: string[] = [];
    if (isPackage && isDirectory(original) && realPath(original) === original) {
      for (const entry of readdirSync(original, { withFileTypes: true }).filter((entry) => !entry.isFile())) {
        const path = posix.join(directory, entry.name);
        const source = realPath(join(root, path));
        const kind = kindOf(entry.name, source, existsSync(join(copy, path)));
        // A whole directory of the project would bring its credential files with it.
        const isSafe = !entry.isSymbolicLink() || (kind !== 'vendor' && pathWithin(source, root) === undefined);
        if (!kind || !isSafe) continue;
        installed.dependencies.push({ kind, path, source });
        found.push(entry.name);
      }
    }
    // A package's examples and fixtures have manifests too, and must not shadow it.
    if (directory === '.' || (isPython && directory.split('/').length <= 2 && !/test|example/.test(directory))) {
      const sources = posix.join(directory, 'src');
      const isLayout = isDirectory(join(copy, sources)) && !isFile(join(copy, sources, '__init__.py'));
      installed.pythonPaths.push(...(isLayout ? [sources] : []), directory);
    }
    for (const entry of entries) {
      if (entry.isDirectory() && !found.includes(entry.name)) visit(posix.join(directory, entry.name));
    }
  };
  visit('.');
  return installed;
}

function exists(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

/**
 * Makes a node_modules of links, since test runners write their caches there and so it cannot be read-only itself.
 * A link that leads into the project, as to a workspace package, is made to lead to the same place in the copy.
 */
function linkPackages(root: string, source: string, made: string, shown: string): void {
  mkdirSync(made, { recursive: true });
  for (const entry of readdirSync(source, { withFileTypes: true })) {
    const [from, link] = [join(source, entry.name), join(made, entry.name)];
    if (CACHES.test(entry.name) || isCredentialPath(entry.name) || exists(link)) continue;
    if (entry.isSymbolicLink()) {
      const target = resolve(source, readlinkSync(from));
      symlinkSync(pathWithin(root, target) === undefined ? readlinkSync(from) : relative(source, target), link);
    } else if (entry.isDirectory() && /^(?:@|\.bin$)/.test(entry.name)) {
      linkPackages(root, from, link, `${shown}/${entry.name}`);
    } else symlinkSync(`${shown}/${entry.name}`, link);
  }
}

/** `cwd` is where the command sees the copy. Where that is the copy itself, nothing can be mounted, so links stand in. */
export function lendDependencies(
  { root, copy, cwd }: { root: string; copy: string; cwd: string },
  dependencies: readonly Dependency[],
): Mount[] {
  const canMount = cwd !== copy;
  return dependencies.flatMap(({ kind, path, source }): Mount[] => {
    const inCopy = join(copy, path);
    if (lstatSync(inCopy, { throwIfNoEntry: false })?.isDirectory() === false) return [];
    const isModules = kind === 'node_modules';
    const shown = canMount ? posix.join(cwd, path, isModules ? INSTALLED : '') : source;
    if (isModules) linkPackages(root, source, inCopy, shown);
    if (canMount) mkdirSync(join(inCopy, isModules ? INSTALLED : ''), { recursive: true });
    else if (!exists(inCopy) && isDirectory(dirname(inCopy))) symlinkSync(source, inCopy);
    const secrets = readdirSync(source).filter(
      (name) => (isCredentialPath(name) || name === 'pip.conf') && lstatSync(join(source, name)).isFile(),
    );
    return [
      { path: shown, source, access: 'read' },
      ...secrets.map((name): Mount => ({ path: `${shown}/${name}`, source: join(source, name), access: 'hidden' })),
    ];
  });
}
