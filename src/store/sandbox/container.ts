import { basename, join } from 'node:path';
import { environmentWithoutKeys } from '../child-environment.ts';
import { type Backend, type Mount, TEMP_NAME } from './backend.ts';

/** Variables that name places on this machine. The image has its own toolchains. */
const HOST_SETTINGS = /_(?:HOME|ROOT|DIR|VERSION)$|^GO(?:ROOT|PATH)$/;

function volume({ path, source = path, access }: Mount): string {
  return `--volume=${access === 'hidden' ? '/dev/null' : source}:${path}${access === 'write' ? '' : ':ro'}`;
}

/** `command` is as in `docker run node:22`. The options go before its last word, which is the image. */
export function container(command: readonly string[]): Backend {
  const name = basename(command[0] ?? '');
  return {
    name,
    placeOf: (root) => (process.platform === 'win32' ? '/work' : root),
    tempOf: () => '/tmp',
    invocation({ copy, holder, cwd, dependencies, programDirs, env }, argv) {
      const mounts: Mount[] = [
        { path: '/tmp', source: join(holder, TEMP_NAME), access: 'write' },
        { path: cwd, source: copy, access: 'write' },
        ...dependencies,
        ...(env.GOMODCACHE ? [{ path: env.GOMODCACHE, access: 'read' } as const] : []),
      ];
      const passed = Object.entries(env).filter(([variable]) => !HOST_SETTINGS.test(variable));
      // Podman maps the container's root to the user already.
      const user = process.getuid && !name.startsWith('podman') && `--user=${process.getuid()}:${process.getgid?.()}`;
      const options = [
        ...['--rm', '--interactive', '--network=none', '--cap-drop=ALL', '--security-opt=no-new-privileges'],
        ...(user ? [user] : []),
        ...mounts.map(volume),
        ...[['HOME', '/tmp'], ...passed].map(([variable, value]) => `--env=${variable}=${value}`),
        `--workdir=${cwd}`,
      ];
      const withPath = ['/bin/sh', '-c', 'PATH="$0$PATH" exec "$@"', programDirs.map((dir) => `${dir}:`).join('')];
      return {
        argv: [...command.slice(0, -1), ...options, ...command.slice(-1), ...withPath, ...argv],
        env: environmentWithoutKeys(),
      };
    },
  };
}
