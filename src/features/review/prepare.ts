// The steps from a request to a briefing: open the source, give each file its status, fit the cap, write.

import type { FileCoverage } from '../../domain/documents/scoring/coverage.ts';
import { badArgs } from '../../domain/errors.ts';
import { filesWith, listFiles, nextSteps } from '../../domain/material/coverage.ts';
import { formatNote } from '../../domain/notes.ts';
import { OPTIONS } from '../../domain/options/table.ts';
import { knownSecrets } from '../../store/config/credentials.ts';
import { resolveProject } from '../../store/paths.ts';
import type { CouncilExtras } from '../launch/options.ts';
import { applyPack } from '../packs/apply.ts';
import { writeBriefing } from './briefing.ts';
import { coverageNotes, coverageOf } from './coverage.ts';
import { examineFiles, type LeftOutFile } from './examine.ts';
import type { ReviewOptions } from './options.ts';
import { fitUnderCap } from './size-cap.ts';
import { type FetchedChange, openSource } from './sources.ts';
import { titleOfReview } from './title.ts';

/** What a face adds to the user's options. */
export interface ReviewContext {
  fetched?: FetchedChange;
  /** Hears of the excluded files, if any, when there is nothing to review. */
  onSkipped?(coverage: FileCoverage[]): void;
}

export interface PreparedReview {
  briefing: string;
  extras: CouncilExtras;
  omissions: LeftOutFile[];
  /** The files that the models see. */
  paths: string[];
}

/** Builds the briefing and calls no model. Null when no file needs a review. */
export async function prepareReview(given: ReviewOptions, context: ReviewContext = {}): Promise<PreparedReview | null> {
  const { options } = await applyPack('council', given);
  const { maxBytes = OPTIONS.maxBytes.default } = options;
  const project = resolveProject(options.project);
  const source = await openSource({ ...options, project, maxBytes }, context.fetched);
  const selection = await fitUnderCap(examineFiles(source, knownSecrets()), maxBytes);
  const coverage = coverageOf(selection);
  const notes = coverageNotes(coverage);
  const unreviewed = filesWith('unreviewed', coverage);
  if (selection.shown.length > 0) {
    const paths = [...new Set(selection.shown.map(({ path }) => path))];
    const title = await titleOfReview(options, project, paths);
    return {
      briefing: writeBriefing(source.subject, selection, options.focus),
      extras: { notes, materialTruncated: unreviewed.length > 0, coverage, title },
      omissions: selection.leftOut,
      paths,
    };
  }
  if (unreviewed.length > 0) {
    throw badArgs(`No file can be reviewed: ${listFiles(unreviewed)}.`, `Try: ${nextSteps(unreviewed)}.`);
  }
  for (const note of notes) options.onNotice?.(formatNote(note));
  context.onSkipped?.(coverage);
  return null;
}
