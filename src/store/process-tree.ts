import { execFile, spawnSync } from 'node:child_process';

function outputOf(command: string, args: string[]): Promise<string> {
  return new Promise((resolve) => {
    execFile(command, args, { windowsHide: true, timeout: 5000 }, (_failure, stdout) => resolve(stdout));
  });
}

/** A negative id names a process group. */
export function killIfRunning(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

async function withDescendants(pid: number): Promise<Set<number>> {
  const children = new Map<number, number[]>();
  for (const [, child, parent] of (await outputOf('ps', ['-A', '-o', 'pid=', '-o', 'ppid='])).matchAll(
    /(\d+) +(\d+)/g,
  )) {
    children.set(Number(parent), [...(children.get(Number(parent)) ?? []), Number(child)]);
  }
  const tree = new Set([pid]);
  for (const member of tree) for (const child of children.get(member) ?? []) tree.add(child);
  return tree;
}

function taskkillArgs(pid: number): string[] {
  return ['/pid', String(pid), '/t', '/f'];
}

/** Ends a running process and all that it started, also those that left its process group. */
export async function endProcessTree(pid: number): Promise<void> {
  if (process.platform === 'win32') await outputOf('taskkill', taskkillArgs(pid));
  else for (const member of await withDescendants(pid)) killIfRunning(member);
}

/** For an exit handler, which cannot wait. Outside Windows the process must lead a group. */
export function endProcessGroupNow(pid: number): void {
  if (process.platform === 'win32') spawnSync('taskkill', taskkillArgs(pid), { windowsHide: true });
  else killIfRunning(-pid);
}
