// A council's run.json. The journal is the truth, so where that file is missing or damaged it is read from there.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { rebuildRunningCouncil } from '../../domain/council/rebuild-run.ts';
import type { CouncilRun } from '../../domain/documents/council/council-run.ts';
import type { JournalEntry } from '../../domain/documents/council/journal.ts';
import { isRecord, parseJson } from '../../domain/json.ts';
import { isFile } from '../files/inspect.ts';
import { readJsonLines } from '../files/jsonl.ts';
import { readJsonIfPresent, readStart, readTextIfPresent } from '../files/read.ts';
import { writeJson } from '../files/write.ts';
import { latestClaim } from './claim-file.ts';

export const RUN_FILE = 'run.json';
export const JOURNAL_FILE = 'journal.jsonl';
export const EVENTS_FILE = 'events.jsonl';

const JOURNAL_START = '{"kind":"plan"';

export function readJournal(runDir: string): JournalEntry[] {
  return readJsonLines<JournalEntry>(join(runDir, JOURNAL_FILE));
}

/** Whether the directory has a council's journal, or the start of one, and not a user's file of that name. */
export function hasCouncilJournal(dir: string): boolean {
  const path = join(dir, JOURNAL_FILE);
  return isFile(path) && JOURNAL_START.startsWith(readStart(path, JOURNAL_START.length).toString());
}

function wholeDocument<Document>(path: string): Document | undefined {
  const document = parseJson(readTextIfPresent(path) ?? '');
  return isRecord(document) ? (document as Document) : undefined;
}

function wholeRunFile(runDir: string): Partial<CouncilRun> | undefined {
  const run = wholeDocument<Partial<CouncilRun>>(join(runDir, RUN_FILE));
  return run?.runId === undefined ? undefined : run;
}

function rebuiltRun(runDir: string): CouncilRun | undefined {
  const journal = hasCouncilJournal(runDir) ? readJournal(runDir) : [];
  // A plan alone is that of a launch that died before it began.
  if (journal.length < (existsSync(join(runDir, RUN_FILE)) ? 1 : 2)) return undefined;
  const last = journal.at(-1);
  // A run whose verdict was lost too counts as cut short, so that a resume writes it again.
  if (last?.kind === 'ended' && (last.run.overallVerdict === undefined || wholeDocument(join(runDir, 'verdict.json'))))
    return last.run;
  const owner = { pid: -1, ...latestClaim({ dir: runDir }).owner };
  return rebuildRunningCouncil(journal, readJsonLines(join(runDir, EVENTS_FILE)), owner);
}

/** Undefined when the directory has no run. Throws when run.json is damaged and there is no journal to go by. */
export function readRunFile(runDir: string): Partial<CouncilRun> | undefined {
  return wholeRunFile(runDir) ?? rebuiltRun(runDir) ?? readJsonIfPresent(join(runDir, RUN_FILE)) ?? undefined;
}

export function holdsRun(dir: string): boolean {
  return existsSync(join(dir, RUN_FILE)) || rebuiltRun(dir) !== undefined;
}

/** Writes the run.json of a run that has ended, if it is missing or damaged. A run that goes on writes its own. */
export function restoreRunFile(runDir: string): void {
  const run = wholeRunFile(runDir) ? undefined : rebuiltRun(runDir);
  if (run && run.status !== 'running') writeJson(join(runDir, RUN_FILE), run);
}
