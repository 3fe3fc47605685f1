import { type ChildProcess, spawn } from 'node:child_process';
import { join } from 'node:path';
import { AmicusError, badArgs } from '../../domain/errors.ts';
import { maxLiveLaunches } from '../../features/hosts/server-settings.ts';
import type { StartedRun } from '../../features/launch/options.ts';
import { getStatus } from '../../features/observe/status.ts';
import type { Caller } from '../caller.ts';
import type { Launched, LaunchReport, LaunchRequest } from './messages.ts';
import { watchForUnsaved } from './unsaved.ts';

/** Each process that this server started and that still lives, with its run once it has one. */
const launches = new Map<ChildProcess, StartedRun | undefined>();

/** A process outlives its run by a moment, and must not hold a place meanwhile. */
function isLive(run: StartedRun | undefined): boolean {
  try {
    return !run || getStatus(run).status === 'running';
  } catch {
    return true;
  }
}

function checkRoom(): void {
  const most = maxLiveLaunches();
  if (launches.size < most || [...launches.values()].filter(isLive).length < most) return;
  throw badArgs(
    `Too many runs at once: this server has reached its limit of ${most}.`,
    'Wait for one with amicus_wait, stop one with amicus_abort, or raise AMICUS_MAX_SESSIONS.',
  );
}

function startProcess(project: string, { threadId }: Caller): ChildProcess {
  // The server's copy of this id goes stale after /clear. Without it, the latest transcript is taken.
  const { CLAUDE_CODE_SESSION_ID: _stale, ...env } = process.env;
  return spawn(process.execPath, [join(import.meta.dirname, 'mcp-launch.js')], {
    cwd: project,
    env: { ...env, CODEX_THREAD_ID: threadId },
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
}

/**
 * Runs the request in a process that outlives the server. Resolves once its checks have passed and it can be found by
 * its id, and rejects with the error of a check that failed.
 */
export function launchDetached(request: LaunchRequest, caller: Caller, notifyAtEnd = false): Promise<Launched> {
  caller.signal.throwIfAborted();
  checkRoom();
  const child = startProcess(request.project, caller);
  launches.set(child, undefined);
  return new Promise((resolve, reject) => {
    // A caller that cancels never learns the id, so nobody would read what the run costs them.
    const cancel = (): void => void child.send('cancel', () => {});
    const fail = (error: Error): void => {
      launches.delete(child);
      reject(error);
    };
    caller.signal.addEventListener('abort', cancel, { once: true });
    child.on('error', fail);
    child.on('close', (code, signal) => {
      const message = `The run's process ended (${signal ?? `exit code ${code}`}) before the run began.`;
      fail(new AmicusError('INTERNAL', message, 'Run amicus doctor in a terminal.'));
    });
    child.on('message', (report: LaunchReport) => {
      if (report.type === 'refused') fail(new AmicusError(report.error.code, report.error.message, report.error.hint));
      if (report.type === 'ended' && notifyAtEnd) caller.notify(report.event);
      if (report.type !== 'launched') return;
      caller.signal.removeEventListener('abort', cancel);
      if (report.run) launches.set(child, report.run);
      else launches.delete(child);
      if (report.run) watchForUnsaved(child, request.project, report.run.id);
      child.unref();
      child.channel?.unref();
      resolve(report);
    });
    child.send(request);
  });
}
