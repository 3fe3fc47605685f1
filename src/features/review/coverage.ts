// The record of what became of each file, and the notes that tell the user of it.
import type { Note } from '../../domain/documents/note.ts';
import type { FileCoverage } from '../../domain/documents/scoring/coverage.ts';
import { filesWith, listFiles, nextSteps } from '../../domain/material/coverage.ts';
import { isPdfPath } from '../../domain/material/file-kinds.ts';
import type { FlaglessFace } from '../../domain/options/advice.ts';
import { plural } from '../../domain/text/plain.ts';
import type { Selection } from './size-cap.ts';

const WEIGHTS = { excluded: 0, reviewed: 1, unreviewed: 2 };

/** One entry for each path. A path that stands twice, as staged and as edited since, is reviewed only if both are. */
export function coverageOf({ shown, leftOut }: Selection, unchanged: readonly { path: string }[] = []): FileCoverage[] {
  const earlier = unchanged.map(({ path }) => ({ path, status: 'reviewed' as const, reason: 'unchanged' }));
  const reviewed = shown.map(({ path, status, isGuessed }) => ({
    path,
    status,
    reason: isGuessed ? 'not-utf-8' : null,
  }));
  const byPath = new Map<string, FileCoverage>();
  for (const { path, status, reason } of [...reviewed, ...earlier, ...leftOut]) {
    const known = byPath.get(path);
    if (!known || WEIGHTS[status] > WEIGHTS[known.status]) byPath.set(path, { path, status, reason });
  }
  return [...byPath.values()];
}

function guessedFiles(coverage: readonly FileCoverage[]): FileCoverage[] {
  return coverage.filter(({ reason }) => reason === 'not-utf-8');
}

function isUnreadPdf({ path, reason }: FileCoverage): boolean {
  return reason === 'binary' && isPdfPath(path);
}

function listing(files: readonly FileCoverage[]): Pick<Note, 'why' | 'data'> {
  return { why: listFiles(files), data: { omissions: files.map(({ path, reason }) => ({ path, reason })) } };
}

export function coverageNotes(coverage: readonly FileCoverage[], face?: FlaglessFace): Note[] {
  const unreviewed = filesWith('unreviewed', coverage);
  const excluded = filesWith('excluded', coverage);
  const guessed = guessedFiles(coverage);
  const notes: (Note | false)[] = [
    unreviewed.length > 0 && {
      kind: 'degrade',
      channel: 'material-truncated',
      what: `${plural(unreviewed.length, 'file')} went unreviewed`,
      effect: 'The gate cannot pass',
      remedy: nextSteps(unreviewed, face),
      ...listing(unreviewed),
    },
    excluded.length > 0 && {
      kind: 'info',
      channel: 'material-omitted',
      what: `Left out ${plural(excluded.length, 'path')}`,
      effect: 'Their content is not in the material',
      remedy: excluded.some(isUnreadPdf)
        ? 'a PDF in a change is not read, so name it as a path to review its text'
        : undefined,
      ...listing(excluded),
    },
    guessed.length > 0 && {
      kind: 'info',
      channel: 'material-encoding',
      what: `Read ${plural(guessed.length, 'file')} as Windows-1252`,
      why: listFiles(guessed),
      effect: 'If the encoding is another one, the models see the wrong characters for all that is not ASCII',
      remedy: 'save such a file as UTF-8, or give it a working-tree-encoding in .gitattributes',
    },
  ];
  return notes.filter((note) => note !== false);
}
