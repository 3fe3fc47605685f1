import type { FileCoverage } from '../../domain/documents/scoring/coverage.ts';
import { listFiles } from '../../domain/material/coverage.ts';
import { MATERIAL_LEGEND } from '../../domain/material/line-format.ts';
import { paragraphs } from '../../domain/text/plain.ts';

const MAX_NAMED = 40;

const DEFECTS = 'wrong behaviour, security holes, lost data, races, broken callers and unhandled failures';

const TASKS = {
  change:
    `Review this code change. Report the defects that it brings in or lays bare: ${DEFECTS}. ` +
    'Unchanged lines are context. You see only part of the project, so do not report a name as missing because ' +
    'it is not shown.',
  files:
    `Review these files. Report their defects: ${DEFECTS}. ` +
    'You see only part of the project, so do not report a name as missing because it is not shown.',
};

export type ReviewSubject = keyof typeof TASKS;

interface Contents {
  shown: readonly { path: string; text: string; isGuessed?: boolean }[];
  leftOut: readonly FileCoverage[];
}

export function writeBriefing(subject: ReviewSubject, { shown, leftOut }: Contents, focus = ''): string {
  const guessed = shown.filter(({ isGuessed }) => isGuessed).map(({ path }) => ({ path, reason: 'not-utf-8' }));
  return paragraphs(
    TASKS[subject],
    focus.trim() && `Focus on: ${focus.trim()}`,
    `${MATERIAL_LEGEND} "[masked]" stands for a secret that is written out in the file. ` +
      'Give each location as path:line, and copy each quote exactly from the line at fault.',
    leftOut.length > 0 && `Not shown: ${listFiles(leftOut, MAX_NAMED)}.`,
    guessed.length > 0 && `Characters outside ASCII may be shown wrongly in: ${listFiles(guessed, MAX_NAMED)}.`,
    shown.map(({ text }) => text).join('\n'),
  );
}
