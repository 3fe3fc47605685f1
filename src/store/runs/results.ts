// The files of a run that are read as they are, with no regard to whether it still runs.

import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { RunEvent } from '../../domain/documents/runs/event.ts';
import type { ConversationLine, SessionMetadata } from '../../domain/documents/runs/metadata.ts';
import { fieldsOf, parseJson } from '../../domain/json.ts';
import { isFile } from '../files/inspect.ts';
import { readJsonLines } from '../files/jsonl.ts';
import { readJsonIfPresent, readTextIfPresent } from '../files/read.ts';
import { MAX_JSON_BYTES } from '../files/user-file.ts';
import { sessionDir } from '../paths.ts';
import { isStoredId } from './locate.ts';
import { EVENTS_FILE, hasCouncilJournal } from './run-file.ts';

export const CONVERSATION_FILE = 'conversation.jsonl';

/** `revision` changes with the file. */
export interface ScoresFile {
  file: 'verdict.json' | 'tally.json';
  revision: string;
}

/** `runDir` is that of a council, a fanout wave or a solo session. */
export function eventsPath(runDir: string): string {
  return join(runDir, EVENTS_FILE);
}

export function readEvents(runDir: string): RunEvent[] {
  return readJsonLines(eventsPath(runDir));
}

export function readStoredMetadata(dir: string): SessionMetadata | undefined {
  return readJsonIfPresent(join(dir, 'metadata.json'));
}

export function readConversationLines(project: string, id: string): ConversationLine[] {
  return isStoredId(id) ? readJsonLines(join(sessionDir(project, id), CONVERSATION_FILE)) : [];
}

/** A leg's reply, or as much as had arrived of one that was cut off. */
export function readReplyText(project: string, legId: string): string {
  const read = (file: string): string | undefined => readTextIfPresent(join(sessionDir(project, legId), file));
  return (isStoredId(legId) && (read('summary.md') || read('partial.md'))) || '';
}

/** A council's verdict, and until it has one its tally. */
export function scoresFileIn(runDir: string): ScoresFile | null {
  for (const file of ['verdict.json', 'tally.json'] as const) {
    const stats = statSync(join(runDir, file), { throwIfNoEntry: false });
    if (stats) return { file, revision: `${stats.mtimeMs}-${stats.size}` };
  }
  return null;
}

/** Undefined for a file that is damaged, or too large to be a run's. */
export function parsedRunFile(path: string): unknown {
  try {
    return statSync(path).size > MAX_JSON_BYTES ? undefined : parseJson(readTextIfPresent(path) ?? '');
  } catch {
    return undefined;
  }
}

/** The id of the council in a directory. It may be any directory, so a run.json there may be someone else's. */
export function councilHeldBy(directory: string): string | undefined {
  const path = join(directory, 'run.json');
  const run = isFile(path) ? parsedRunFile(path) : undefined;
  if (run === undefined) {
    const isCouncil = hasCouncilJournal(directory) || isFile(path);
    return isCouncil && isFile(join(directory, 'briefing-stage1.md')) ? '(damaged)' : undefined;
  }
  const { type, runId } = fieldsOf(run);
  return type === 'council-run' ? String(runId) : undefined;
}
