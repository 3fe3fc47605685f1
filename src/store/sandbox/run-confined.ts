// Starts a command in a sandbox, holds it to its limits, and sees that nothing of it is left running.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { badArgs } from '../../domain/errors.ts';
import type { SandboxRequest, SandboxResult } from '../../domain/proof/sandbox.ts';
import { oneLine, shorten } from '../../domain/text/plain.ts';
import { endProcessGroupNow, endProcessTree } from '../process-tree.ts';
import type { Backend, Confinement } from './backend.ts';
import { INSTALLED } from './dependencies.ts';

/**
 * Standard input closes when amicus ends, however it ends, and the watcher then kills the command. That reaches into a
 * container, which outlives its client. The dot shows that the sandbox started, so its faults are never the script's.
 */
const WRAPPER = `exec 3<&0 </dev/null 2>&1; printf .; ulimit -c 0
(read -r line <&3; kill -s KILL 0) >/dev/null 2>&1 &
"$(command -v bash || echo /bin/sh)" -c "$0" 3<&-; exit $?`;

const GRACE_MS = 2000;
const COMMAND_NOT_FOUND = 127;
const MISSING_RUNNER =
  /^\S*python[\d.]*: No module named \w+$|^npm (?:error|ERR!) (?:code ENOTCACHED|npx canceled)|^go: .*toolchain not available|module lookup disabled by GOPROXY=off/m;

/** Keeps the start and the end of a stream, where a command says what it does and how it went. */
function boundedOutput(limit: number): { add(bytes: Buffer): void; text(): string } {
  // Leaves room for the note between the two.
  const half = Math.max(1, Math.floor(limit / 2) - 24);
  let [head, tail, total] = [Buffer.alloc(0), Buffer.alloc(0), 0];
  return {
    add(bytes) {
      total += bytes.length;
      const room = half - head.length;
      if (room > 0) head = Buffer.concat([head, bytes.subarray(0, room)]);
      tail = Buffer.concat([tail, bytes.subarray(room).subarray(-half)]).subarray(-half);
    },
    text() {
      const leftOut = total - head.length - tail.length;
      return leftOut === 0 ? `${Buffer.concat([head, tail])}` : `${head}\n[${leftOut} bytes left out]\n${tail}`;
    },
  };
}

/** The output goes to a model and into reports, where paths from the repository's root are the useful ones. */
function withProjectPaths(output: string, { cwd, holder }: Confinement): string {
  const noise = [`${pathToFileURL(cwd).href}/`, `${cwd}/`, `${INSTALLED}/`, holder];
  return noise.reduce((rest, prefix) => rest.replaceAll(prefix, ''), output.replaceAll(`${cwd}\n`, '.\n'));
}

export async function runConfined(
  backend: Backend,
  confinement: Confinement,
  { command, limits }: Pick<SandboxRequest, 'command' | 'limits'>,
  signal: AbortSignal,
): Promise<SandboxResult> {
  signal.throwIfAborted();
  const { argv, env } = backend.invocation(confinement, ['/bin/sh', '-c', WRAPPER, command]);
  const [program = '', ...args] = argv;
  // Started in the copy, the program could be looked for there.
  const cwd = confinement.cwd === confinement.copy ? confinement.copy : confinement.holder;
  const child = spawn(program, args, { cwd, env, detached: true, windowsHide: true });
  const notStarted = (why: string): Error =>
    badArgs(`The sandbox (${backend.name}) did not start: ${shorten(oneLine(why), 400)}`, 'Run amicus doctor.');
  const { pid } = child;
  if (pid === undefined) throw notStarted((await once(child, 'error'))[0].message);

  const [output, complaints] = [boundedOutput(limits.outputBytes), boundedOutput(1000)];
  let hasStarted = false;
  child.stdin.on('error', () => {});
  child.stderr.on('data', complaints.add);
  child.stdout.on('data', (bytes: Buffer) => {
    output.add(hasStarted ? bytes : bytes.subarray(1));
    hasStarted = true;
  });
  const closed = once(child, 'close');
  const soon = (event: Promise<unknown>): Promise<unknown> => Promise.race([event, sleep(GRACE_MS, 0, { ref: false })]);

  const tooSlow = new AbortController();
  const timer = setTimeout(() => tooSlow.abort(), limits.timeoutMs);
  const ending = await once(child, 'exit', { signal: AbortSignal.any([signal, tooSlow.signal]) }).catch(
    () => undefined,
  );
  clearTimeout(timer);
  child.stdin.destroy();
  if (!ending) await soon(closed);
  if (child.exitCode === null && child.signalCode === null) await endProcessTree(pid);
  if (process.platform !== 'win32') endProcessGroupNow(pid);
  await soon(closed);
  for (const stream of child.stdio) stream?.destroy();

  signal.throwIfAborted();
  const text = withProjectPaths(output.text(), confinement);
  if (!ending) return { kind: 'timed-out', output: text };
  if (!hasStarted) throw notStarted(complaints.text() || 'it gave no reason');
  const exitCode: number = ending[0] ?? 128;
  const isMissingTool = exitCode === COMMAND_NOT_FOUND || (exitCode !== 0 && MISSING_RUNNER.test(text));
  return isMissingTool ? { kind: 'missing-tool', output: text } : { kind: 'exited', exitCode, output: text };
}
