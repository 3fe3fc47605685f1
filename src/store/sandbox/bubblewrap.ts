import { mkdirSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { isFile, pathWithin, realPath } from '../files/inspect.ts';
import { configDir } from '../paths.ts';
import { type Backend, type Mount, TEMP_NAME } from './backend.ts';
import { SYSTEM_DIRS } from './toolchains.ts';

/** What programs need of /etc. The rest may hold passwords, host keys and registry tokens. */
const ETC_NEEDED =
  /^(?:alternatives|ld\.so\..*|ld-musl.*|passwd|group|nsswitch\.conf|hosts|localtime|timezone|os-release|protocols|services|mime\.types|crypto-policies|fonts|java.*|maven|python.*|perl|php|R)$/;

export const ISOLATION = ['--unshare-user', '--die-with-parent', '--cap-drop', 'ALL'];

/** Parents come first, so that the rule for a deeper path wins. */
export function mountArguments(mounts: readonly Mount[]): string[] {
  const depth = ({ path }: Mount): number => path.split('/').filter(Boolean).length;
  return mounts
    .toSorted((a, b) => depth(a) - depth(b))
    .flatMap(({ path, source = path, access }) => {
      if (access !== 'hidden') return [access === 'read' ? '--ro-bind-try' : '--bind-try', source, path];
      return isFile(source) ? ['--ro-bind', '/dev/null', path] : ['--tmpfs', path];
    });
}

/** The command starts from an empty file system, and gets only what is listed here. */
export function bubblewrap(program: string): Backend {
  return {
    name: 'bubblewrap',
    placeOf: (root) => root,
    tempOf: () => '/tmp',
    invocation({ root, copy, holder, dependencies, toolchains, programDirs, env }, argv) {
      const etc = readdirSync('/etc').filter((name) => ETC_NEEDED.test(name));
      const system = [...SYSTEM_DIRS, ...[...etc, 'ssl/certs', 'ssl/openssl.cnf'].map((name) => join('/etc', name))];
      const readable = [...system, ...toolchains];
      const isReadable = (path: string): boolean => readable.some((dir) => pathWithin(dir, path) !== undefined);
      const home = homedir() === '/' || pathWithin(root, homedir()) !== undefined ? '/home/sandbox' : homedir();
      const scratchHome = join(holder, '.home');
      mkdirSync(scratchHome, { recursive: true });
      const mounts: Mount[] = [
        ...readable.map((path): Mount => ({ path, access: 'read' })),
        ...[realPath(configDir())].filter(isReadable).map((path): Mount => ({ path, access: 'hidden' })),
        { path: '/tmp', source: join(holder, TEMP_NAME), access: 'write' },
        { path: home, source: scratchHome, access: 'write' },
        { path: root, source: copy, access: 'write' },
        ...dependencies,
      ];
      return {
        argv: [
          ...[program, '--unshare-all', '--new-session', ...ISOLATION, '--proc', '/proc', '--dev', '/dev'],
          ...mountArguments(mounts),
          // The kernel lets root change its settings through /proc/sys with no capability at all.
          ...['--remount-ro', '/proc', '--remount-ro', '/', '--chdir', root, '--', ...argv],
        ],
        env: { ...env, HOME: home, PATH: [...programDirs, process.env.PATH].join(delimiter) },
      };
    },
  };
}
