// The steps from a request to a briefing: open the source, read the rules, give each file its status, fit the cap, write.

import type { FileCoverage } from '../../domain/documents/scoring/coverage.ts';
import type { Dismissal } from '../../domain/documents/scoring/issue-history.ts';
import { badArgs } from '../../domain/errors.ts';
import { maskSecrets } from '../../domain/mask-secrets.ts';
import { filesWith, listFiles, nextSteps } from '../../domain/material/coverage.ts';
import { exclusionsOf } from '../../domain/material/globs.ts';
import { describeRecall } from '../../domain/memory/questions.ts';
import { formatNote } from '../../domain/notes.ts';
import type { AnyOptions } from '../../domain/options/options.ts';
import { plural } from '../../domain/text/plain.ts';
import { loadConfig } from '../../store/config/config.ts';
import { knownSecrets } from '../../store/config/credentials.ts';
import { resolveProject } from '../../store/paths.ts';
import { ceilingOf } from '../launch/limits.ts';
import type { CouncilExtras, Seating } from '../launch/options.ts';
import type { MemoryStore } from '../memory/memory-store.ts';
import { applyPack } from '../packs/apply.ts';
import { BranchMemory } from './branch-memory.ts';
import { writeBriefing } from './briefing.ts';
import { coverageNotes, coverageOf } from './coverage.ts';
import { CredentialContent } from './credential-content.ts';
import { examineFiles, type LeftOutFile, type ShownFile } from './examine.ts';
import { gatherGuidance } from './guidance.ts';
import type { ReviewOptions } from './options.ts';
import { splitterFor } from './part-briefings.ts';
import { provingExtras } from './proving.ts';
import { fitUnderCap, MOST_REVIEW_BYTES } from './size-cap.ts';
import { type FetchedChange, openSource } from './sources.ts';
import { loadTeamRules } from './team-rules.ts';
import { titleOfReview } from './title.ts';

/** What a face adds to the user's options. */
export interface ReviewContext {
  fetched?: FetchedChange;
  /** Keeps the branch's memory in place of the user's files. A fetched change has no memory without it. */
  memoryStore?: MemoryStore;
  /** Denials beside those of the team's file, such as a maintainer's on a pull request. The caller vouches for them. */
  dismissals?: readonly Dismissal[];
  /** Seats the bench, given what the team's rules add to the options. Without it nothing is remembered. */
  seat?(teamOptions: AnyOptions): Promise<Seating>;
  /** Called with the excluded files, if any, when there is nothing to review. */
  onSkipped?(coverage: FileCoverage[]): void;
}

export interface PreparedReview {
  briefing: string;
  /** What the team's rules add to the user's options. */
  teamOptions: AnyOptions;
  extras: CouncilExtras;
  omissions: LeftOutFile[];
  /** The files that the models see. */
  paths: string[];
}

function userLimitOf(options: ReviewOptions): CouncilExtras['userLimit'] {
  if (options.maxBytes !== undefined) return 'size';
  return ceilingOf(options, loadConfig()) === null ? undefined : 'cost';
}

function describeSkipping(sent: number, unchanged: number, lastRunId?: string | null, proves?: boolean): string {
  const calls = proves ? 'no model is called but a prover' : 'no model is called';
  return sent === 0
    ? `Nothing has changed since review ${lastRunId}, so ${calls}. A fresh review (--fresh) sends it all again.`
    : `Skipping ${plural(unchanged, 'file')}, unchanged since review ${lastRunId}.`;
}

/** Builds the briefing and calls no model. Null when no file needs a review. */
export async function prepareReview(given: ReviewOptions, context: ReviewContext = {}): Promise<PreparedReview | null> {
  const { options } = await applyPack('council', given);
  const { maxBytes = MOST_REVIEW_BYTES, exclude = [], onNotice } = options;
  const project = resolveProject(options.project);
  const source = await openSource({ ...options, project, maxBytes }, context.fetched);
  const team = await loadTeamRules(source, options);
  const credentials = new CredentialContent(source.credentialFiles, knownSecrets());
  const globs = { byUser: [...exclude], byTeam: team.exclude, named: [...source.namedPaths], typedIn: source.prefix };
  const exclusions = exclusionsOf(globs);
  let seating: Seating | undefined;
  const { seat, memoryStore, fetched } = context;
  const memory =
    seat &&
    new BranchMemory({
      source,
      project,
      options: { ...options, ...team.options },
      instructions: team.instructions,
      isExcluded: exclusions.byUser,
      isFetched: fetched !== undefined,
      store: memoryStore,
      dismissals: context.dismissals,
      async bench() {
        if (team.benchNotice) onNotice?.(team.benchNotice);
        seating = await seat(team.options);
        return seating.bench;
      },
    });
  const files = examineFiles(source, credentials, exclusions, memory && ((path) => memory.hasIssueIn(path)));
  const selection = await fitUnderCap(memory?.withoutUnchanged(files) ?? files, team.options.maxBytes ?? maxBytes);
  const unchanged = memory?.unchanged ?? [];
  const coverage = coverageOf(selection, unchanged);
  const notes = [...coverageNotes(coverage, given.face), ...team.notes, ...(memory?.notes ?? [])];
  const unreviewed = filesWith('unreviewed', coverage);
  if (selection.shown.length + unchanged.length === 0) {
    if (unreviewed.length > 0) {
      for (const note of team.notes) onNotice?.(formatNote(note));
      throw badArgs(`No file can be reviewed: ${listFiles(unreviewed)}.`, `Try: ${nextSteps(unreviewed, given.face)}.`);
    }
    for (const note of notes) onNotice?.(formatNote(note));
    context.onSkipped?.(coverage);
    return null;
  }
  const paths = [...new Set(selection.shown.map(({ path }) => path))];
  const { guidance, notes: guidanceNotes } = await gatherGuidance(source, {
    paths,
    instructions: team.instructions,
    isExcluded: exclusions.byUser,
    secrets: [...credentials.secrets],
  });
  const recall = await memory?.recall(selection.shown, selection.leftOut, [...credentials.secrets]);
  const earlier =
    recall &&
    describeRecall(
      recall,
      unchanged.map(({ material }) => material),
    ).map((paragraph) => maskSecrets(paragraph, [...credentials.secrets]));
  if (unchanged.length > 0)
    onNotice?.(describeSkipping(paths.length, unchanged.length, recall?.lastRunId, options.prove));
  const briefingFor = (shown: readonly ShownFile[], partNote?: string): string =>
    writeBriefing(source.subject, { ...selection, shown, partNote, guidance, earlier }, team.options.focus);
  return {
    briefing: briefingFor(selection.shown),
    teamOptions: team.options,
    extras: {
      notes: [...notes, ...guidanceNotes],
      materialTruncated: unreviewed.length > 0,
      coverage,
      recall,
      memoryStore,
      seating,
      split: splitterFor(selection.shown, briefingFor),
      userLimit: userLimitOf(options),
      excluded: exclude.length + team.exclude.length > 0 ? globs : undefined,
      ...(await provingExtras(source, coverage, given)),
      toolsRead: source.end === 'working-tree' ? undefined : source.end,
      title: await titleOfReview(options, project, [...paths, ...unchanged.map(({ path }) => path)], fetched?.name),
    },
    omissions: selection.leftOut,
    paths,
  };
}
