import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { badArgs, messageOf } from '../../domain/errors.ts';
import { oneLine } from '../../domain/text/plain.ts';

/** Streams what a git command prints, and throws at the end if it failed. */
export async function* gitOutput(directory: string, args: string[], input = ''): AsyncGenerator<Buffer> {
  const env = { ...process.env, GIT_OPTIONAL_LOCKS: '0' };
  const child = spawn('git', ['-C', directory, '-c', 'core.fsmonitor=false', ...args], { env, windowsHide: true });
  const stderr = text(child.stderr).catch(messageOf);
  const problem = new Promise<string | undefined>((resolve) => {
    child.on('error', (error) => resolve(error.message));
    child.on('close', (code) => resolve(code === 0 ? undefined : stderr));
  });
  child.stdin.on('error', () => {}).end(input);
  try {
    yield* child.stdout;
    const reason = await problem;
    if (reason === undefined) return;
    throw badArgs(`git ${args[0]} failed in ${directory}: ${oneLine(reason)}`, 'Check that git status works there.');
  } finally {
    child.kill();
  }
}

/** For a command that was given -z. */
export async function gitEntries(directory: string, args: string[]): Promise<string[]> {
  return (await text(gitOutput(directory, args))).split('\0').filter((entry) => entry !== '');
}
