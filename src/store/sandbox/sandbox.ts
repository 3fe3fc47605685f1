// Runs one command of a proof: makes a fresh copy, changes it, lends it the project's packages and removes it again.
import { constants, cpSync, existsSync, mkdirSync, renameSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import type { Sandbox, SandboxRequest } from '../../domain/proof/sandbox.ts';
import { changeCopy, watchFiles } from '../copy/change-copy.ts';
import { HOLDER_NAME } from '../copy/holders.ts';
import { makeProjectCopy, type ProjectCopy } from '../copy/project-copy.ts';
import { pathWithin, realPath } from '../files/inspect.ts';
import { type Backend, type Confinement, TEMP_NAME } from './backend.ts';
import { findInstalled, type Installed, lendDependencies } from './dependencies.ts';
import { runConfined } from './run-confined.ts';
import { findToolchains, safeToShow, toolchainEnvironment } from './toolchains.ts';

const PROGRAM_DIRS = { node_modules: '.bin', virtualenv: 'bin', vendor: 'bin' };
const GO_CACHE = 'go-build';

/** Nothing is inherited but the locale, since any other variable may hold a secret. */
function environment(cwd: string, temp: string, { pythonPaths }: Installed): Record<string, string> {
  return {
    ...toolchainEnvironment(),
    LANG: process.env.LANG || 'C.UTF-8',
    ...(process.env.TZ && { TZ: process.env.TZ }),
    ...{ CI: 'true', NO_COLOR: '1', TERM: 'dumb' },
    ...{
      TMPDIR: temp,
      XDG_CACHE_HOME: `${temp}/cache`,
      GOCACHE: `${temp}/${GO_CACHE}`,
      npm_config_cache: `${temp}/npm`,
    },
    // With no network, these tools would otherwise retry until the time is up.
    ...{ npm_config_offline: 'true', npm_config_update_notifier: 'false', GOPROXY: 'off', CARGO_NET_OFFLINE: 'true' },
    ...{ PIP_NO_INDEX: '1', UV_OFFLINE: '1', UV_NO_SYNC: '1' },
    // The copy comes before an installed build of the same project.
    PYTHONPATH: pythonPaths.map((path) => posix.join(cwd, path)).join(':'),
  };
}

/** `readable` is what the user lets a command read besides the toolchains. */
export function createSandbox(backend: Backend, readable: readonly string[] = []): Sandbox {
  function confine(root: string, { path: copy, holder }: ProjectCopy, installed: Installed): Confinement {
    const cwd = backend.placeOf(root, copy);
    const { dependencies } = installed;
    const environments = dependencies.filter(({ kind }) => kind === 'virtualenv').map(({ source }) => source);
    mkdirSync(join(holder, TEMP_NAME));
    return {
      ...{ root, copy, holder, cwd },
      dependencies: lendDependencies({ root, copy, cwd }, dependencies),
      toolchains: safeToShow([...findToolchains(root, environments), ...readable], root),
      programDirs: dependencies.map(({ kind, path }) => posix.join(cwd, path, PROGRAM_DIRS[kind])),
      env: environment(cwd, backend.tempOf(holder), installed),
    };
  }

  let goCache: string | undefined;

  /**
   * Go would compile its standard library anew for every run. So the script's packages are compiled once, without
   * running them, and each run gets its own clone of that cache: a shared one would let a script count its runs.
   */
  async function seedGoCache(confinement: Confinement, request: SandboxRequest, signal: AbortSignal): Promise<void> {
    const directories = request.files.filter(({ path }) => path.endsWith('.go')).map(({ path }) => posix.dirname(path));
    if (directories.length === 0) return;
    const own = join(confinement.holder, TEMP_NAME, GO_CACHE);
    if (!goCache || !existsSync(goCache)) {
      // It is kept beside the reviewed code, and goes when that does.
      const keeper = 'directory' in request.code ? dirname(request.code.directory) : '';
      if (!HOLDER_NAME.test(basename(keeper))) return;
      const env = { ...confinement.env, PACKAGE: `./${directories[0]}` };
      const command = 'cd "$PACKAGE" && go test -count=1 -exec true .';
      await runConfined(backend, { ...confinement, env }, { ...request, command }, signal);
      goCache = join(keeper, `.${GO_CACHE}`);
      if (!existsSync(own) || existsSync(goCache)) return;
      renameSync(own, goCache);
    }
    cpSync(goCache, own, { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE });
  }

  return {
    async run(request, signal) {
      const root = realPath(request.root);
      const { code } = request;
      const copy = await ('revision' in code
        ? makeProjectCopy(root, code, signal)
        : makeProjectCopy(code.directory, 'all-files', signal));
      try {
        const problem = changeCopy(copy.path, request);
        if (problem) return { kind: 'not-run', output: problem };
        const installed = findInstalled(root, copy.path);
        const shadowing = request.files.find((file) =>
          installed.dependencies.some(({ path }) => pathWithin(path, file.path) !== undefined),
        );
        if (shadowing) return { kind: 'not-run', output: `${shadowing.path} is among the installed packages` };
        const confinement = confine(root, copy, installed);
        await seedGoCache(confinement, request, signal);
        const findChanged = watchFiles(copy.path, request.underTest ?? []);
        const result = await runConfined(backend, confinement, request, signal);
        const changed = result.kind === 'exited' ? findChanged() : undefined;
        return changed ? { kind: 'overwrote-code', output: `${changed} was changed` } : result;
      } finally {
        await copy.remove();
      }
    },
  };
}
