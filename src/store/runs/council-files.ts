// Which files are a council's own. Its directory may hold the user's files too.

import { basename, dirname, join } from 'node:path';
import { answerFileNames } from '../../domain/council/files.ts';
import { withoutPartNumber } from '../../domain/council/parts/names.ts';
import { ANSWER_PREFIXES, STAGE_FILES } from '../../domain/council/stage-table.ts';
import { fieldsOf } from '../../domain/json.ts';
import { TEMP_SUFFIX } from '../files/write.ts';
import { councilHeldBy, parsedRunFile } from './results.ts';
import { JOURNAL_FILE } from './run-file.ts';

export const CLAIM_FILE = /^claim-(\d+)$/;

export const OPTIONS_FILE = 'launch-options.json';

export const RESULT_FILES = [...STAGE_FILES, 'events.jsonl'];
export const STATE_FILES = ['run.json', JOURNAL_FILE, OPTIONS_FILE, 'decisions.json', 'abort.request'];

const FIXED_NAMES = new Set([...STATE_FILES, ...RESULT_FILES]);
const ANSWER_NAME = new RegExp(`^(?:${ANSWER_PREFIXES.join('|')})-.*\\.md$`);

/** Where run.json does not tell the seats, any such name may be a seat's. */
function isSeatsAnswer(name: string, runDir: string): boolean {
  const { seats } = fieldsOf(parsedRunFile(join(runDir, 'run.json')));
  const isKnown = Array.isArray(seats) && seats.every((seat) => typeof seat?.id === 'string');
  return !isKnown || answerFileNames(seats).some((own) => own.toLowerCase() === name);
}

export function isCouncilFile(path: string): boolean {
  // Some file systems ignore letter case.
  const name = withoutPartNumber(basename(path).toLowerCase());
  const isFixed = FIXED_NAMES.has(name) || CLAIM_FILE.test(name) || name.endsWith(TEMP_SUFFIX);
  if (!(isFixed || ANSWER_NAME.test(name)) || councilHeldBy(dirname(path)) === undefined) return false;
  return isFixed || isSeatsAnswer(name, dirname(path));
}
