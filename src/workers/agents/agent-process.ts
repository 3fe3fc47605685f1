import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { ndJsonStream, type Stream } from '@agentclientprotocol/sdk/unstable';
import spawn from 'cross-spawn';
import { BUILTIN_AGENTS } from '../../domain/agents.ts';
import { systemCodeOf } from '../../domain/errors.ts';
import type { Failure } from '../../domain/leg/call.ts';
import type { AgentCommand } from '../../domain/route.ts';
import { endProcessTree, killIfRunning } from '../../store/process-tree.ts';

export interface AgentProcess {
  stream: Stream;
  /** Resolves, with the reason, when the process could not start or has gone. */
  gone: Promise<Failure>;
  /** The end of what it has written to standard error, with secrets masked. */
  lastWords(): string;
  /** Gives it `graceMs` to leave by itself, then ends it and all that it started. */
  end(graceMs: number): Promise<void>;
}

const STDERR_TAIL_CHARS = 4000;
const LAST_WORDS_CHARS = 300;
const LAST_OUTPUT_MS = 200;
const hasProcessGroups = process.platform !== 'win32';

function startFailure(error: Error, { command }: AgentCommand, id: string): Failure {
  const builtin = BUILTIN_AGENTS[id];
  const cause = systemCodeOf(error) === 'ENOENT' ? `"${command}" was not found.` : error.message;
  const remedy =
    builtin?.command === command ? `Install it with: ${builtin.install}` : `Check agents.${id}.command in config.json.`;
  return { class: 'other', message: `could not be started: ${cause}`, remedy };
}

export function startAgent(
  id: string,
  agent: AgentCommand,
  place: { cwd: string; env: NodeJS.ProcessEnv },
  mask: (text: string) => string,
): AgentProcess {
  const options = { ...place, detached: hasProcessGroups, windowsHide: true };
  const child = spawn(agent.command, agent.args ?? [], options) as ChildProcessWithoutNullStreams;
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-STDERR_TAIL_CHARS);
  });
  const lastWords = (): string => mask(stderr).trim().slice(-LAST_WORDS_CHARS);

  const gone = new Promise<Failure>((resolve) => {
    child.on('error', (error) => resolve(startFailure(error, agent, id)));
    child.on('exit', (code, signal) => {
      const report = (): void => {
        resolve({
          class: 'other',
          message: `exited with ${signal ?? `code ${code}`} before it answered: ${lastWords() || 'it gave no reason'}`,
        });
      };
      // `close` follows the last output, but never comes while something that the agent started holds its pipes.
      child.on('close', report);
      setTimeout(report, LAST_OUTPUT_MS);
    });
  });

  async function end(graceMs: number): Promise<void> {
    const { pid } = child;
    if (pid === undefined) return;
    if (graceMs > 0) {
      child.stdin.end();
      await Promise.race([gone, sleep(graceMs, undefined, { ref: false })]);
    }
    if (child.exitCode === null && child.signalCode === null) await endProcessTree(pid);
    if (hasProcessGroups) killIfRunning(-pid);
    await gone;
    for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
  }

  const stream = ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as ReadableStream);
  return { stream, gone, lastWords, end };
}
