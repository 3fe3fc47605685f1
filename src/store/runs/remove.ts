// Removing a run. Its directory may hold the user's files too, so only the files that a run writes are removed.
import { existsSync, lstatSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fieldsOf } from '../../domain/json.ts';
import { readTextIfPresent } from '../files/read.ts';
import { makePrivateDir } from '../files/write.ts';
import { idClaims } from '../paths.ts';
import { takeClaim } from './claim-file.ts';
import { isCouncilFile } from './council-files.ts';
import { parsedRunFile } from './results.ts';
import { JOURNAL_FILE, RUN_FILE } from './run-file.ts';

/** A decision names a finding by its id, which means something only beside the verdict and its tally. */
const DECISION_FILES = ['decisions.json', 'verdict.json', 'tally.json'];

function holdsDecisions(runDir: string): boolean {
  if (existsSync(join(runDir, 'decisions.json'))) return true;
  const { findings } = fieldsOf(parsedRunFile(join(runDir, 'verdict.json')));
  const isDecided = ({ decision, tierOverride, duplicateOf, applied }: Record<string, unknown>): boolean =>
    Boolean(decision || tierOverride || duplicateOf || applied);
  return Array.isArray(findings) && findings.map(fieldsOf).some(isDecided);
}

/** run.json comes last in `remove`, so that a removal that was cut short can be run again. */
export function councilFilesToRemove(runDir: string): { remove: string[]; keep: string[] } {
  const own = readdirSync(runDir).filter((name) => isCouncilFile(join(runDir, name)));
  const kept = holdsDecisions(runDir) ? own.filter((name) => DECISION_FILES.includes(name)) : [];
  const removed = own.filter((name) => !kept.includes(name));
  removed.sort((a, b) => Number(a === RUN_FILE) - Number(b === RUN_FILE));
  return { remove: removed.map((name) => join(runDir, name)), keep: kept.map((name) => join(runDir, name)) };
}

/** Of a file, or of all that a directory holds. Links are not followed. */
export function bytesAt(path: string): number {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  return readdirSync(path).reduce((sum, name) => sum + bytesAt(join(path, name)), 0);
}

/** The .gitignore stays for as long as anything else does, since it may be all that hides the verdict from git. */
function removeIfEmpty(runDir: string): void {
  const ignoreFile = join(runDir, '.gitignore');
  if (readdirSync(runDir).some((name) => name !== '.gitignore')) return;
  const rules = readTextIfPresent(ignoreFile);
  if (rules !== undefined && rules !== '*\n' && !rules.includes(`/${JOURNAL_FILE}\n`)) return;
  rmSync(ignoreFile, { force: true });
  if (lstatSync(runDir).isDirectory()) rmdirSync(runDir);
}

interface Removal {
  paths: readonly string[];
  /** A council's, which goes too once it is empty. */
  runDir?: string;
}

/** `decide` is asked while no process can resume the run. Returns whether it was removed. */
export function removeRun(project: string, id: string, decide: () => Removal | undefined): boolean {
  const place = idClaims(project, id);
  makePrivateDir(place.dir);
  const claim = takeClaim(place);
  if ('holder' in claim) return false;
  try {
    const removal = decide();
    if (!removal) return false;
    for (const path of removal.paths) rmSync(path, { recursive: true, force: true });
    if (removal.runDir) removeIfEmpty(removal.runDir);
    const claims = readdirSync(place.dir).filter((name) => name.startsWith(place.prefix));
    for (const name of claims) rmSync(join(place.dir, name), { force: true });
    return true;
  } finally {
    claim.release();
  }
}
