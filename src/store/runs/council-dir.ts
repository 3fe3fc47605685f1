// A council's run directory, which the user may place anywhere.

import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { plannedFileNames } from '../../domain/council/files.ts';
import type { CouncilPlan } from '../../domain/council/plan.ts';
import { AmicusError, badArgs } from '../../domain/errors.ts';
import { option } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';
import { isWritableDir, pathWithin } from '../files/inspect.ts';
import { readTextIfPresent } from '../files/read.ts';
import { writeJson, writePrivate } from '../files/write.ts';
import { councilPointerPath, sessionsHome } from '../paths.ts';
import { claimRun } from './claim.ts';
import { CLAIM_FILE, RESULT_FILES, STATE_FILES } from './council-files.ts';
import { hasCouncilJournal, holdsRun, JOURNAL_FILE } from './run-file.ts';

interface CouncilPlace {
  project: string;
  runId: string;
  runDir: string;
  /** A first run's. */
  bench?: CouncilPlan['bench'];
  parts?: CouncilPlan['parts'];
}

export function checkOutDir(runDir: string, answerFiles: readonly string[] = []): void {
  const hint = phrase`Choose another ${option('outDir')}.`;
  if (statSync(runDir, { throwIfNoEntry: false })?.isFile()) throw badArgs(`${runDir} is a file.`, hint);
  if (holdsRun(runDir)) {
    throw badArgs(
      `${runDir} holds another run.`,
      phrase`Choose another ${option('outDir')}, or go on with that run: amicus council resume ${JSON.stringify(runDir)}`,
    );
  }
  const replaced = [...RESULT_FILES, ...answerFiles, ...(hasCouncilJournal(runDir) ? [] : [JOURNAL_FILE])];
  const taken = replaced.find((name) => existsSync(join(runDir, name)));
  if (taken) throw badArgs(`${runDir} has a ${taken}, which the run would replace.`, hint);
}

/** The user's own .gitignore is left as it is. */
export function hasForeignIgnoreFile(runDir: string): boolean {
  const rules = readTextIfPresent(join(runDir, '.gitignore'))?.split(/\r?\n/);
  return rules !== undefined && !rules.includes('*') && !rules.includes(`/${JOURNAL_FILE}`);
}

/** In a directory that has the user's own files, those must stay visible to git. */
function ignoreRunFiles(runDir: string, answerFiles: readonly string[]): void {
  const others = readdirSync(runDir).filter((name) => !CLAIM_FILE.test(name) && name !== '.claude');
  if (others.includes('.gitignore')) return;
  const own = ['.gitignore', 'claim-[0-9]', ...STATE_FILES, ...RESULT_FILES, ...answerFiles];
  writePrivate(join(runDir, '.gitignore'), others.length === 0 ? '*\n' : own.map((name) => `/${name}\n`).join(''));
}

/** Returns the way to give the directory up. */
export function claimCouncilDir({ project, runId, runDir, bench, parts }: CouncilPlace, resumed: boolean): () => void {
  if (!isWritableDir(runDir)) {
    const hint = resumed
      ? 'Copy it to a place that you can write to, and resume that directory.'
      : phrase`Name a directory that you can write to with ${option('outDir')}.`;
    throw new AmicusError('INTERNAL', `The run cannot be saved in ${runDir}, which cannot be written to.`, hint);
  }
  const home = sessionsHome({ project, runDir, runId });
  const release = claimRun({ project: home, id: runId, dir: runDir, resumed });
  try {
    if (!resumed) {
      const answerFiles = plannedFileNames({ bench, parts });
      // Another process may have run here since the pre-flight check.
      checkOutDir(runDir, answerFiles);
      // Any journal that is still here is that of a launch that died before it began.
      rmSync(join(runDir, JOURNAL_FILE), { force: true });
      ignoreRunFiles(runDir, answerFiles);
    }
    writeJson(councilPointerPath(home, runId), { runId, runDir, pathInProject: pathWithin(home, runDir) });
    return release;
  } catch (error) {
    release();
    throw error;
  }
}
