import type { FileCoverage } from '../../domain/documents/scoring/coverage.ts';
import { badArgs } from '../../domain/errors.ts';
import { formatNote } from '../../domain/notes.ts';
import { OPTIONS } from '../../domain/options/table.ts';
import { knownSecrets } from '../../store/config/credentials.ts';
import { resolveProject } from '../../store/paths.ts';
import type { CouncilExtras } from '../launch/options.ts';
import { applyPack } from '../packs/apply.ts';
import { writeBriefing } from './briefing.ts';
import { CredentialContent } from './credential-content.ts';
import { isLoss, listOmissions, type Omission, omissionNotes } from './omissions.ts';
import type { ReviewOptions } from './options.ts';
import { selectMaterial } from './select.ts';
import { openSource } from './sources.ts';

export interface PreparedReview {
  briefing: string;
  extras: CouncilExtras;
  omissions: Omission[];
  /** The files that the models see. */
  paths: string[];
}

/** Builds the briefing and calls no model. Null when there is nothing to review; `onNotice` then hears of omissions. */
export async function prepareReview(given: ReviewOptions): Promise<PreparedReview | null> {
  const { options } = await applyPack('council', given);
  const { maxBytes = OPTIONS.maxBytes.default } = options;
  const source = await openSource({ ...options, project: resolveProject(options.project), maxBytes });
  const credentials = new CredentialContent();
  for (const { path, text } of source.credentialFiles) credentials.learn(path, text.split('\n'));
  const selection = selectMaterial(source.files, maxBytes, credentials, knownSecrets());
  const { shown, omissions } = selection;
  const notes = omissionNotes(omissions, maxBytes);
  const lost = omissions.filter(isLoss);
  if (shown.length > 0) {
    const briefing = writeBriefing(source.subject, selection, options.focus);
    const paths = shown.map(({ path }) => path);
    const coverage: FileCoverage[] = [
      ...paths.map((path) => ({ path, status: 'reviewed' as const, reason: null })),
      ...omissions.map((each) => ({ ...each, status: isLoss(each) ? ('unreviewed' as const) : ('excluded' as const) })),
    ];
    return { briefing, extras: { notes, materialTruncated: lost.length > 0, coverage }, omissions, paths };
  }
  if (lost.length > 0) throw badArgs(`No file can be reviewed: ${listOmissions(lost)}.`, `Try: ${notes[0]?.remedy}.`);
  for (const note of notes) options.onNotice?.(formatNote(note));
  return null;
}
