import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { environmentWithoutKeys } from '../../store/child-environment.ts';
import { endProcessTree, killIfRunning } from '../../store/process-tree.ts';
import { SHELL_TIMEOUT_SECONDS } from './definitions.ts';
import type { ToolInputs } from './input.ts';
import { BoundedText, type ToolOutput } from './output.ts';

const MAX_TIMEOUT_SECONDS = 3600;
/** How long to wait for the last output, since a process that got away can hold the pipes open. */
const DRAIN_MS = 1000;

// Descriptor 3 closes when amicus ends, however it ends, and the watcher then kills the command's process group.
const WATCHED = '( (read line <&3; kill -s KILL 0) >/dev/null 2>&1 & ); exec "$0" -c "$1" 2>&1 3<&-';

function startShell(command: string, cwd: string): ChildProcess {
  const options = { cwd, env: environmentWithoutKeys(), windowsHide: true };
  if (process.platform === 'win32') {
    return spawn(command, { ...options, shell: true, stdio: ['ignore', 'pipe', 'pipe'] });
  }
  const args = ['-c', WATCHED, existsSync('/bin/bash') ? '/bin/bash' : '/bin/sh', command];
  return spawn('/bin/sh', args, { ...options, detached: true, stdio: ['ignore', 'pipe', 'pipe', 'pipe'] });
}

export async function runShell(project: string, input: ToolInputs['shell'], signal: AbortSignal): Promise<ToolOutput> {
  signal.throwIfAborted();
  const limitSeconds = Math.min(input.timeoutSeconds || SHELL_TIMEOUT_SECONDS, MAX_TIMEOUT_SECONDS);
  const child = startShell(input.command, project);
  const { pid } = child;
  if (pid === undefined) throw (await once(child, 'error'))[0];
  const text = new BoundedText();
  for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8').on('data', (piece) => text.add(piece));
  const closed = once(child, 'close');

  const tooSlow = new AbortController();
  const timer = setTimeout(() => tooSlow.abort(), limitSeconds * 1000);
  let failure: string | undefined;
  try {
    const [code, killedBy] = await once(child, 'exit', { signal: AbortSignal.any([signal, tooSlow.signal]) });
    if (code !== 0) failure = killedBy ? `Ended by ${killedBy}` : `Exit code ${code}`;
  } catch {
    failure = `Stopped ${signal.aborted ? 'before it ended' : `after ${limitSeconds} seconds`}, with all that it started`;
    await endProcessTree(pid);
  }
  clearTimeout(timer);
  if (process.platform !== 'win32') killIfRunning(-pid);
  await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
  for (const stream of child.stdio) stream?.destroy();
  return { output: `${String(text).trimEnd()}\n[${failure ?? 'Exit code 0'}]`.trimStart(), isError: Boolean(failure) };
}
