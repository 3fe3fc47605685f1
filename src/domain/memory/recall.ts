// Before a review: sets the last one's memory and the team's denials against the files as they are now.
import type { OverallVerdict } from '../documents/scoring/finding.ts';
import type { Anchor, Dismissal } from '../documents/scoring/issue-history.ts';
import type { RememberedFix, RememberedIssue, ReviewedFile, ReviewMemory } from '../documents/scoring/review-memory.ts';
import type { MaterialFile } from '../material/line-format.ts';
import { findAnchor, hashOf, isInFile } from './anchor.ts';
import type { Sighting } from './same-issue.ts';

const MAX_SET_ASIDE = 500;
/** A shorter line could stand in another file by chance. */
const TELLING_CHARS = 20;
/** Less is needed when the old file no longer exists, since it was probably renamed. */
const TELLING_CHARS_AFTER_RENAME = 8;

/** A file of the change that can be shown to the seats. */
export interface CurrentFile {
  version: ReviewedFile;
  material: MaterialFile;
}

export interface RecalledIssue extends RememberedIssue, Sighting {
  /**
   * What has become of its code. `changed` waits for the seats to read the new code, `gone` has left the change, and
   * `outside` is not part of this review, so the issue is kept for a later one.
   */
  code: 'untouched' | 'changed' | 'gone' | 'outside';
  /** Something has changed since it was raised, so the seats may find it fixed. */
  isAsked: boolean;
}

/** A denial whose code is in this review, as it was denied. */
export type StandingDismissal = Dismissal & Sighting;

/** What a review knows of the earlier ones. It is part of the plan, so a resumed run has it too. */
export interface Recall {
  /** Names the branch's memory among the user's files. Unset when the caller keeps the memory itself. */
  key?: string;
  lastRunId: string | null;
  lastVerdict: OverallVerdict | null;
  /** A hash of all the files under review. */
  change: string;
  sent: ReviewedFile[];
  unchanged: ReviewedFile[];
  /** Reviewed earlier, and not part of this review. */
  setAside: ReviewedFile[];
  issues: RecalledIssue[];
  /** Fixed earlier, and not back. */
  fixed?: RememberedFix[];
  dismissals: StandingDismissal[];
}

export interface RecallInput {
  memory: ReviewMemory | undefined;
  dismissals: readonly Dismissal[];
  sent: readonly CurrentFile[];
  unchanged: readonly CurrentFile[];
  /** Files of the change that needed a review and cannot have one. */
  unreviewed: ReadonlySet<string>;
  /** Whether a file may be missing from this review though it has changed, as when it is excluded. */
  isSetAside(path: string): boolean;
  /** The whole of each file that a remembered issue is in, under its old and its new name, in every state that is at hand. */
  wholeTexts: ReadonlyMap<string, readonly string[]>;
}

/** The memory's record of this very file, reviewed with these very settings. */
export function earlierReviewOf(
  version: ReviewedFile,
  records: readonly ReviewedFile[] = [],
): ReviewedFile | undefined {
  return records.find(({ hash, settings }) => hash === version.hash && settings === version.settings);
}

function placeAmong(
  anchor: Anchor,
  files: readonly CurrentFile[],
  wasAt?: number,
): Pick<Sighting, 'path' | 'line'> | undefined {
  for (const { material } of files) {
    const line = findAnchor(anchor, material.lines, wasAt);
    if (line !== undefined) return { path: material.path, line: line || undefined };
  }
  return undefined;
}

function filesOf({ path, files: named }: Anchor, files: readonly CurrentFile[]): CurrentFile[] {
  const paths = named?.map((file) => file.path) ?? [path];
  return files.filter(
    ({ material }) => paths.includes(material.path) || (material.from && paths.includes(material.from)),
  );
}

function isTelling({ code }: Anchor, leastChars = TELLING_CHARS): boolean {
  return code.join('').length >= leastChars;
}

/** Code that went to another file is new there. */
function placeAfterMove(anchor: Anchor, files: readonly CurrentFile[]): Pick<Sighting, 'path' | 'line'> | undefined {
  const added = files.map((file) => {
    const lines = file.material.lines.filter(({ kind }) => kind === 'added' || file.material.change === 'whole file');
    return { ...file, material: { ...file.material, lines } };
  });
  return placeAmong(anchor, added);
}

function whereNow({ issue }: RememberedIssue, input: RecallInput): Pick<RecalledIssue, 'code' | 'path' | 'line'> {
  const { anchor, evidence } = issue;
  const { path } = anchor;
  const own = filesOf(anchor, [...input.sent, ...input.unchanged]);
  const isUnreviewed = (anchor.files?.map((file) => file.path) ?? [path]).some((each) =>
    input.unreviewed.has(each ?? ''),
  );
  if (path === undefined || anchor.code.length === 0) {
    return { path, code: own.length > 0 || isUnreviewed ? 'untouched' : 'outside' };
  }
  const place = placeAmong(anchor, own, evidence.line);
  if (place) return { ...place, code: 'untouched' };
  if (isUnreviewed) return { path, code: 'changed' };
  if (own.length === 0 && input.isSetAside(path)) return { path, code: 'outside' };
  // It has been committed, say, and only later work is under review. Other copies of repeated code show nothing.
  const pathNow = own[0]?.material.path ?? path;
  const holder = [path, pathNow].find((each) => input.wholeTexts.get(each)?.some((text) => isInFile(anchor, text)));
  if (holder && !(anchor.repeated && own.length > 0)) return { path: holder, code: 'outside' };
  const known = new Set(input.memory?.files.map((file) => file.path));
  const moved = placeAfterMove(
    anchor,
    input.sent.filter(({ material }) => !known.has(material.path)),
  );
  const isFileGone = own.length === 0 && input.wholeTexts.get(path)?.length === 0;
  if (moved && isTelling(anchor, isFileGone ? TELLING_CHARS_AFTER_RENAME : TELLING_CHARS))
    return { ...moved, code: 'untouched' };
  return { path: pathNow, code: own.length > 0 ? 'changed' : 'gone' };
}

/** The fix was undone, or this review is of a state without it, such as the commits under an uncommitted fix. */
function isBack(fix: RememberedFix, input: RecallInput, change: string): boolean {
  if (fix.raisedIn === change) return true;
  return !fix.isFixedElsewhere && isTelling(fix.issue.anchor) && whereNow(fix, input).code === 'untouched';
}

/** A denial follows a renamed file, but not code that is copied elsewhere. */
function standingDismissals(dismissals: readonly Dismissal[], files: readonly CurrentFile[]): StandingDismissal[] {
  const hashes = new Set(files.map(({ version }) => version.hash));
  return dismissals.flatMap((dismissal) => {
    const { code, files: named = [], line } = dismissal;
    if (code.length === 0) {
      return named.length > 0 && named.every(({ hash }) => hashes.has(hash)) ? { ...dismissal, line: undefined } : [];
    }
    const place = placeAmong(dismissal, filesOf(dismissal, files), line);
    return place ? { ...dismissal, ...place, quote: code.join('\n') } : [];
  });
}

/** Every file has been reviewed already, so the run calls no model. */
export function isFromMemory({ recall }: { recall?: Recall }): boolean {
  return recall?.sent.length === 0;
}

export function recall(input: RecallInput): Recall {
  const { memory, sent, unchanged } = input;
  const files = [...sent, ...unchanged];
  const paths = new Set(files.map(({ material }) => material.path));
  const change = hashOf(files.map(({ version }) => version.hash).sort());
  const { issues: open = [], fixed = [] } = memory ?? {};
  const back = fixed.filter((fix) => isBack(fix, input, change));
  const issues = [...open, ...back.map(({ isFixedElsewhere, ...remembered }) => remembered)].map((remembered) => {
    const now = whereNow(remembered, input);
    const isAsked = sent.length > 0 && now.code === 'untouched' && remembered.raisedIn !== change;
    return { ...remembered, ...now, quote: remembered.finding.quote, isAsked };
  });
  // The review of a file stands only for as long as all its issues are kept as they were.
  const affected = new Set(
    issues.flatMap(({ code, path, issue: { anchor } }) =>
      code === 'outside' && path === anchor.path ? [] : anchor.path,
    ),
  );
  const setAside = (memory?.files ?? []).filter(({ path }) => !paths.has(path) && !affected.has(path));
  return {
    lastRunId: memory?.runId ?? null,
    lastVerdict: memory?.overallVerdict ?? null,
    change,
    sent: sent.map(({ version }) => version),
    unchanged: unchanged.map(({ version }) => version),
    setAside: setAside.slice(0, MAX_SET_ASIDE),
    issues,
    fixed: fixed.filter((fix) => !back.includes(fix)),
    dismissals: standingDismissals(input.dismissals, files),
  };
}
