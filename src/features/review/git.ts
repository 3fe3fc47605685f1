import { execFile } from 'node:child_process';
import { badArgs, systemCodeOf } from '../../domain/errors.ts';
import { oneLine } from '../../domain/text/plain.ts';
import { MEGABYTE } from '../../domain/units.ts';

export const MAX_DIFF_BYTES = 50 * MEGABYTE;

// Plumbing ignores most of a user's settings; these are the ones that it heeds.
const SETTINGS = ['core.fsmonitor=false', 'core.bigFileThreshold=512m', 'log.showSignature=false'];

export interface GitResult {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
}

/** Runs git without a shell and without writing to the repository. A missing git is a failed result. */
export function tryGit(directory: string, args: readonly string[]): Promise<GitResult> {
  const { GIT_DIFF_OPTS, GIT_GLOB_PATHSPECS, GIT_ICASE_PATHSPECS, GIT_NOGLOB_PATHSPECS, ...inherited } = process.env;
  const env = { ...inherited, GIT_OPTIONAL_LOCKS: '0', LC_ALL: 'C' };
  const words = ['-C', directory, '--literal-pathspecs', ...SETTINGS.flatMap((setting) => ['-c', setting]), ...args];
  const options = { env, encoding: 'buffer', maxBuffer: MAX_DIFF_BYTES, windowsHide: true } as const;
  return new Promise((resolve, reject) => {
    const child = execFile('git', words, options, (error, stdout, stderr) => {
      const code = systemCodeOf(error);
      if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') {
        const hint = 'Name the paths to review, as in: amicus review --base main src';
        reject(badArgs(`The changes are over the limit of ${MAX_DIFF_BYTES / MEGABYTE} MB.`, hint));
      } else resolve({ ok: !error, stdout, stderr: code === 'ENOENT' ? 'git is not installed' : oneLine(`${stderr}`) });
    });
    child.stdin?.on('error', () => {}).end();
  });
}

export async function git(directory: string, args: readonly string[]): Promise<Buffer> {
  const { ok, stdout, stderr } = await tryGit(directory, args);
  if (ok) return stdout;
  throw badArgs(`git ${args[0]} failed: ${stderr}`, 'Check that git status works here, or pass --diff <file>.');
}

/** The one line that git prints, or nothing if it fails. */
export async function gitLine(directory: string, args: readonly string[]): Promise<string | undefined> {
  const { ok, stdout } = await tryGit(directory, args);
  return ok ? `${stdout}`.replace(/\r?\n$/, '') : undefined;
}

/** For a command that was given -z. */
export async function gitList(directory: string, args: readonly string[]): Promise<string[]> {
  return `${await git(directory, args)}`.split('\0').filter((entry) => entry !== '');
}
