// Which files are a council's own. Its directory may hold the user's files too.
import { basename, dirname } from 'node:path';
import { TEMP_SUFFIX } from '../files/write.ts';
import { councilHeldBy } from './results.ts';

export const JOURNAL_FILE = 'journal.jsonl';

export const RESULT_FILES = [
  'briefing-stage1.md',
  'bundle-stage2.md',
  'chair-packet.md',
  'chair-output.md',
  'debate.json',
  'events.jsonl',
  'tally-input.json',
  'tally-provisional.json',
  'tally.json',
  'verdict.json',
  'report.html',
  'report.md',
];
/** As patterns of a .gitignore. */
export const OWN_FILES = [
  'run.json',
  JOURNAL_FILE,
  'decisions.json',
  'abort.request',
  'claim-*',
  ...RESULT_FILES,
  'review-*.md',
  'judge-*.md',
  'rebuttal-*.md',
  'revote-*.md',
];

const OWN_NAME = new RegExp(`^(?:${OWN_FILES.join('|').replaceAll('.', '\\.').replaceAll('*', '.*')})$`, 'i');

export function isCouncilFile(path: string): boolean {
  const name = basename(path);
  return (OWN_NAME.test(name) || name.endsWith(TEMP_SUFFIX)) && councilHeldBy(dirname(path)) !== undefined;
}
