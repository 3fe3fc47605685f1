// A council's run directory, which the user may place anywhere.
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { answerFileNames } from '../../domain/council/files.ts';
import type { CouncilPlan } from '../../domain/council/plan.ts';
import type { JournalEntry } from '../../domain/documents/council/journal.ts';
import { badArgs } from '../../domain/errors.ts';
import { readJsonLines } from '../files/jsonl.ts';
import { readTextIfPresent } from '../files/read.ts';
import { writeJson, writePrivate } from '../files/write.ts';
import { councilPointerPath } from '../paths.ts';
import { claimRun } from './claim.ts';
import { CLAIM_FILE, JOURNAL_FILE, RESULT_FILES, STATE_FILES } from './council-files.ts';

interface CouncilPlace {
  project: string;
  runId: string;
  runDir: string;
  /** A first run's. */
  bench?: CouncilPlan['bench'];
}

export function checkOutDir(runDir: string, answerFiles: readonly string[] = []): void {
  const hint = 'Choose another --out-dir.';
  if (statSync(runDir, { throwIfNoEntry: false })?.isFile()) throw badArgs(`${runDir} is a file.`, hint);
  if (existsSync(join(runDir, 'run.json'))) {
    throw badArgs(
      `${runDir} holds another run.`,
      `Choose another --out-dir, or go on with that run: amicus council resume ${JSON.stringify(runDir)}`,
    );
  }
  const taken = [...RESULT_FILES, ...answerFiles].find((name) => existsSync(join(runDir, name)));
  if (taken) throw badArgs(`${runDir} has a ${taken}, which the run would replace.`, hint);
}

/** The user's own .gitignore is left as it is. */
export function hasForeignIgnoreFile(runDir: string): boolean {
  const rules = readTextIfPresent(join(runDir, '.gitignore'))?.split(/\r?\n/);
  return rules !== undefined && !rules.includes('*') && !rules.includes(`/${JOURNAL_FILE}`);
}

/** In a directory that has the user's own files, those must stay visible to git. */
function ignoreRunFiles(runDir: string, answerFiles: readonly string[]): void {
  const others = readdirSync(runDir).filter((name) => !CLAIM_FILE.test(name));
  if (others.includes('.gitignore')) return;
  const own = ['.gitignore', 'claim-[0-9]', ...STATE_FILES, ...RESULT_FILES, ...answerFiles];
  writePrivate(join(runDir, '.gitignore'), others.length === 0 ? '*\n' : own.map((name) => `/${name}\n`).join(''));
}

/** Returns the way to give the directory up. */
export function claimCouncilDir({ project, runId, runDir, bench = [] }: CouncilPlace, resumed: boolean): () => void {
  const release = claimRun({ project, id: runId, dir: runDir, resumed });
  try {
    if (!resumed) {
      const answerFiles = answerFileNames(bench.map(({ seat }) => seat));
      // Another process may have run here since the pre-flight check.
      checkOutDir(runDir, answerFiles);
      // With no run.json beside it, a journal is that of a launch that died before any call.
      rmSync(join(runDir, JOURNAL_FILE), { force: true });
      ignoreRunFiles(runDir, answerFiles);
    }
    writeJson(councilPointerPath(project, runId), { runId, runDir });
    return release;
  } catch (error) {
    release();
    throw error;
  }
}

export function readJournal(runDir: string): JournalEntry[] {
  return readJsonLines<JournalEntry>(join(runDir, JOURNAL_FILE));
}
