import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { packagePath } from '../../../store/install.ts';
import type { ToolOutput } from '../output.ts';
import type { ReadRequest } from './read-tools.ts';

const MAX_THREADS = 8;
const LOOK_LIMIT_SECONDS = 30;

const idle: Worker[] = [];
const waiting: (() => void)[] = [];
let busy = 0;

async function ask(request: ReadRequest, signal: AbortSignal): Promise<ToolOutput> {
  signal.throwIfAborted();
  const thread = idle.pop() ?? new Worker(packagePath('dist', 'read-worker.js'), { execArgv: [] });
  const tooSlow = new AbortController();
  const timer = setTimeout(() => tooSlow.abort(), LOOK_LIMIT_SECONDS * 1000);
  try {
    thread.postMessage(request);
    const [output] = await once(thread, 'message', { signal: AbortSignal.any([signal, tooSlow.signal]) });
    thread.unref();
    idle.push(thread);
    return output;
  } catch (error) {
    // Only ending its thread stops a regular expression.
    void thread.terminate();
    if (!tooSlow.signal.aborted) throw error;
    throw new Error(`Stopped after ${LOOK_LIMIT_SECONDS} seconds. Use a simpler pattern or a narrower path.`);
  } finally {
    clearTimeout(timer);
  }
}

/** Runs read, grep or glob away from the thread that carries the legs' streams. */
export async function readInThread(request: ReadRequest, signal: AbortSignal): Promise<ToolOutput> {
  if (busy < MAX_THREADS) busy++;
  else await new Promise<void>((proceed) => waiting.push(proceed));
  try {
    return await ask(request, signal);
  } finally {
    const next = waiting.shift();
    if (next) next();
    else busy--;
  }
}
