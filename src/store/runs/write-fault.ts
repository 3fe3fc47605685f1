// What a user is told when the disk refuses a write in the middle of a run.
import { AmicusError, messageOf, systemCodeOf } from '../../domain/errors.ts';
import { hasCouncilJournal, holdsRun } from './run-file.ts';

const REMEDIES: Record<string, string> = {
  ENOSPC: 'The disk is full. Free some space',
  EDQUOT: 'The disk quota is used up. Free some space',
  EROFS: 'The file system has become read-only. Make it writable',
  EACCES: 'Check the permissions',
  EPERM: 'Check the permissions',
};

/** A council whose journal is still there is finished by a resume. Starting it again would pay twice. */
export function writeFault(error: unknown, runDir: string): unknown {
  const code = systemCodeOf(error) ?? '';
  const resume =
    hasCouncilJournal(runDir) &&
    holdsRun(runDir) &&
    `finish the run with: amicus council resume ${JSON.stringify(runDir)}`;
  if (code === 'ENOENT') {
    const hint = resume ? `Its journal is whole, so ${resume}` : 'Start a new run, and leave its directory in place.';
    return new AmicusError('INTERNAL', `A directory of the run was deleted while it ran (${messageOf(error)})`, hint);
  }
  const remedy = REMEDIES[code];
  return remedy && resume ? new AmicusError('INTERNAL', messageOf(error), `${remedy}, then ${resume}`) : error;
}
