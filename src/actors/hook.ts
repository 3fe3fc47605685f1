import { spawn } from 'node:child_process';
import type { Cost } from '../domain/documents/spend/usage.ts';
import { messageOf } from '../domain/errors.ts';
import { formatCost, formatDuration } from '../domain/text/format.ts';
import { LONGEST_TIMER_MS } from '../domain/units.ts';
import { endProcessGroupNow } from '../store/process-tree.ts';
import { setting } from '../store/settings.ts';

/** Ids, numbers and paths only: nothing that a model wrote may reach a shell. */
export interface CompletedRun {
  taskId: string;
  type: 'wave' | 'council-run';
  status: string;
  exitCode: number;
  resultFile: string;
  eventsFile: string;
  cost: Pick<Cost, 'amount' | 'source'> | null | undefined;
  project: string;
}

function hookEnvironment(run: CompletedRun): NodeJS.ProcessEnv {
  return {
    ...process.env,
    AMICUS_TASK_ID: run.taskId,
    AMICUS_TYPE: run.type,
    AMICUS_STATUS: run.status,
    AMICUS_EXIT_CODE: String(run.exitCode),
    AMICUS_RESULT_FILE: run.resultFile,
    AMICUS_EVENTS_FILE: run.eventsFile,
    AMICUS_COST: formatCost(run.cost),
    AMICUS_PROJECT: run.project,
  };
}

function runInShell(command: string, run: CompletedRun, timeoutMs: number): Promise<void> {
  const env = hookEnvironment(run);
  const detached = process.platform !== 'win32';
  const child = spawn(command, { shell: true, env, stdio: ['ignore', 2, 2], detached, windowsHide: true });
  // Whatever the shell started goes too, since it would hold our stderr open.
  const end = (): void => {
    if (child.pid !== undefined) endProcessGroupNow(child.pid);
  };
  // The hook has a process group of its own, which Ctrl-C does not reach.
  process.once('exit', end);
  let timer: NodeJS.Timeout | undefined;
  return new Promise<void>((resolve, reject) => {
    const giveUp = (): void => {
      end();
      reject(new Error(`it was stopped after ${formatDuration(timeoutMs)} (AMICUS_HOOK_TIMEOUT_MS)`));
    };
    if (timeoutMs > 0) timer = setTimeout(giveUp, Math.min(timeoutMs, LONGEST_TIMER_MS));
    child.once('error', reject);
    child.once('exit', (code, signal) => {
      if (code === 0) resolve();
      else reject(new Error(signal ? `it was ended by ${signal}` : `it exited with code ${code}`));
    });
  }).finally(() => {
    clearTimeout(timer);
    process.off('exit', end);
  });
}

/** Runs `--on-complete`, with its output on stderr. A failure is a notice and nothing more. */
export async function runCompletionHook(
  command: string,
  run: CompletedRun,
  onNotice?: (text: string) => void,
): Promise<void> {
  try {
    await runInShell(command, run, setting('HOOK_TIMEOUT_MS'));
  } catch (error) {
    onNotice?.(`Warning: the --on-complete hook failed: ${messageOf(error)}. The result is not affected.`);
  }
}
