import type { Note } from '../../domain/documents/note.ts';
import { toAmicusError } from '../../domain/errors.ts';
import { HOST_NAMES } from '../../domain/hosts.ts';
import { plural } from '../../domain/text/plain.ts';
import { initHosts } from '../hosts/init.ts';
import { hostStatuses } from '../hosts/status.ts';
import { hostsToServe, lacksSkills } from './host-checks.ts';
import { exposedFiles, makePrivate, removeFile, staleTempFiles } from './hygiene.ts';

const UNCHANGED = 'It is as it was';

function attempt(what: string, why: string, effect: string, work: () => void): Note {
  try {
    work();
    return { kind: 'heal', channel: 'config-dir', what, why, effect };
  } catch (error) {
    const { message, hint } = toAmicusError(error);
    return { kind: 'degrade', channel: 'config-dir', what, why: message, effect: UNCHANGED, remedy: hint ?? undefined };
  }
}

function mendFiles(project: string): Note[] {
  const modes = exposedFiles().map((path) =>
    attempt(path, 'other users could open it', 'Now only you can', () => makePrivate(path)),
  );
  const stale = staleTempFiles(project);
  if (stale.length === 0) return modes;
  return [
    ...modes,
    attempt(plural(stale.length, 'temporary file'), 'left by a crash', 'Removed', () => stale.forEach(removeFile)),
  ];
}

async function mendHosts(): Promise<Note[]> {
  const hosts = hostsToServe(hostStatuses()).flatMap((status) =>
    !status.current || lacksSkills(status) ? status.host : [],
  );
  if (hosts.length === 0) return [];
  const { steps } = await initHosts({ hosts });
  return steps.flatMap(({ host, step, path, status, message, hint }): Note[] => {
    const subject = { channel: step === 'server' ? 'mcp' : 'skills', what: `the ${step} of ${HOST_NAMES[host]}` };
    if (status === 'failed') {
      return [{ kind: 'degrade', ...subject, why: message ?? 'it failed', effect: UNCHANGED, remedy: hint }];
    }
    if (status !== 'added' && status !== 'updated') return [];
    return [
      { kind: 'heal', ...subject, why: status === 'added' ? 'missing' : 'out of date', effect: `Written to ${path}` },
    ];
  });
}

/** Fixes file modes and the registration, and sweeps stale temporary files. It never edits the config. */
export async function applyFixes(project: string): Promise<Note[]> {
  return [...mendFiles(project), ...(await mendHosts())];
}
