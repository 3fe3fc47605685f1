import { MATERIAL_LEGEND } from '../../domain/material/line-format.ts';
import { paragraphs } from '../../domain/text/plain.ts';
import { listOmissions } from './omissions.ts';
import type { Selection } from './select.ts';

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

export function writeBriefing(subject: ReviewSubject, { shown, omissions }: Selection, focus = ''): string {
  return paragraphs(
    TASKS[subject],
    focus.trim() && `Focus on: ${focus.trim()}`,
    `${MATERIAL_LEGEND} "[masked]" stands for a secret that is written out in the file. ` +
      'Give each location as path:line, and copy each quote exactly from the line at fault.',
    omissions.length > 0 && `Not shown: ${listOmissions(omissions)}.`,
    shown.map(({ text }) => text).join('\n'),
  );
}
