import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readJsonIfPresent } from '../../store/files/read.ts';
import { packagePath } from '../../store/install.ts';

type Dependencies = Record<string, string> | undefined;

interface Manifest {
  dependencies: Dependencies;
  devDependencies: Dependencies;
}

export type Origin =
  | { kind: 'checkout'; directory: string }
  /** `directory` is the project that depends on this copy, by `spec`. */
  | { kind: 'dependency'; directory: string; name: string; spec: string }
  /** npm keeps no record of where a global install came from. */
  | { kind: 'unknown'; directory: string };

export function installOrigin(): Origin {
  const root = packagePath();
  if (existsSync(join(root, '.git'))) return { kind: 'checkout', directory: root };
  const name = basename(root);
  const modules = dirname(root);
  const directory = dirname(modules);
  const manifest =
    basename(modules) === 'node_modules' ? readJsonIfPresent<Manifest>(join(directory, 'package.json')) : undefined;
  const spec = manifest?.dependencies?.[name] ?? manifest?.devDependencies?.[name];
  return spec ? { kind: 'dependency', directory, name, spec } : { kind: 'unknown', directory: root };
}
