import { readFileSync, readlinkSync } from 'node:fs';
import type { Owner } from '../../domain/documents/runs/metadata.ts';
import { systemCodeOf } from '../../domain/errors.ts';

// The system's idea of a process's start and Node's differ by the time Node takes to load.
const START_TOLERANCE_MS = 10_000;

function bootId(): string {
  return readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
}

/** On Linux the boot and the PID namespace, and elsewhere the machine's name. */
function ownScope(): string {
  try {
    return `${bootId()}:${readlinkSync('/proc/self/ns/pid').replace(/\D/g, '')}`;
  } catch {
    return process.getBuiltinModule('node:os').hostname();
  }
}

/** The boot and the clock tick at which a process started, or null for one that is gone or a zombie. */
function linuxStart(pid: number): string | null {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (fields[0] === 'Z') return null;
    return `${bootId()}:${fields[19]}`;
  } catch {
    return null;
  }
}

function startedAtMs(pid: number): number {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const [command, args] =
    process.platform === 'win32'
      ? ['powershell', ['-NoProfile', '-Command', `(Get-Process -Id ${pid}).StartTime.ToString('o')`]]
      : ['ps', ['-o', 'lstart=', '-p', String(pid)]];
  const options = { encoding: 'utf8', env: { ...process.env, LC_ALL: 'C' }, windowsHide: true, timeout: 5000 } as const;
  return Date.parse(spawnSync(command, args, options).stdout?.trim());
}

let self: Owner | undefined;

export function thisProcess(): Owner {
  self ??= {
    pid: process.pid,
    pidStart:
      process.platform === 'linux'
        ? (linuxStart(process.pid) ?? undefined)
        : String(Math.round(Date.now() - process.uptime() * 1000)),
    pidScope: ownScope(),
  };
  return self;
}

/** Whether the process is in another container or on another machine, so that its pid means nothing here. */
export function isElsewhere({ pidScope }: Partial<Owner>): boolean {
  return pidScope !== undefined && pidScope !== thisProcess().pidScope;
}

function pidExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCodeOf(error) === 'EPERM';
  }
}

const confirmedOwners = new Set<string>();

/** Whether that very process still runs here. Another process with its pid does not count. */
export function isAlive({ pid, pidStart }: Partial<Owner>): boolean {
  if (pid === undefined || !Number.isInteger(pid) || pid <= 0 || !pidExists(pid)) return false;
  if (!pidStart) return true;
  if (process.platform === 'linux') return linuxStart(pid) === pidStart;
  // Asking the system takes a child process, so a watcher asks once.
  const key = `${pid}:${pidStart}`;
  if (confirmedOwners.has(key)) return true;
  if (Math.abs(startedAtMs(pid) - Number(pidStart)) > START_TOLERANCE_MS) return false;
  confirmedOwners.add(key);
  return true;
}
