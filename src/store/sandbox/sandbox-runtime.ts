// Anthropic's sandbox runtime, srt, which drives Seatbelt on macOS. It cannot mount, so the copy stays where it is.
import { existsSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { realPath } from '../files/inspect.ts';
import { configDir } from '../paths.ts';
import { type Backend, TEMP_NAME } from './backend.ts';

const USER_DATA = ['/Users', '/home', '/Volumes', '/tmp'];

function shellWord(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

export function sandboxRuntime(program: string): Backend {
  const tempOf = (holder: string): string => join(holder, TEMP_NAME);
  return {
    name: 'srt',
    placeOf: (_root, copy) => copy,
    tempOf,
    invocation({ root, copy, holder, dependencies, toolchains, programDirs, env }, argv) {
      const sources = (access: string): string[] =>
        dependencies.filter((mount) => mount.access === access).map(({ path, source = path }) => source);
      const secret = [...USER_DATA, homedir(), tmpdir(), configDir(), root, ...sources('hidden')].filter(existsSync);
      const writable = [copy, tempOf(holder)];
      const filesystem = {
        denyRead: [...new Set(secret.map((path) => realPath(path)))],
        // On Linux, srt starts a helper from its own package inside the sandbox.
        allowRead: [...writable, ...toolchains, ...sources('read'), join(realPath(program), '..', '..')],
        allowWrite: writable,
        // srt would otherwise leave this directory writable.
        denyWrite: ['/tmp/claude', '/private/tmp/claude'].filter(existsSync),
      };
      const settings = join(holder, '.srt.json');
      writeFileSync(settings, JSON.stringify({ network: { allowedDomains: [], deniedDomains: [] }, filesystem }));
      // srt sets TMPDIR itself, and must not be started through the project's own programs.
      const path = [...programDirs, process.env.PATH].join(delimiter);
      const command = ['env', `TMPDIR=${tempOf(holder)}`, `PATH=${path}`, ...argv].map(shellWord).join(' ');
      return {
        argv: [program, '--settings', settings, '-c', command],
        env: { ...env, TMPDIR: tmpdir(), HOME: homedir(), PATH: process.env.PATH },
      };
    },
  };
}
