// After the verdict: what the next review of the branch may rely on.
import type { RememberedFix, RememberedIssue, ReviewedFile, ReviewMemory } from '../documents/scoring/review-memory.ts';
import type { Issue } from '../documents/scoring/tally.ts';
import type { Verdict } from '../documents/scoring/verdict.ts';
import { filesWith } from '../material/coverage.ts';
import { shorten } from '../text/plain.ts';
import { claimsOf } from './apply-recall.ts';
import type { Recall, RecalledIssue } from './recall.ts';

const MAX_RATIONALE_CHARS = 600;
const MAX_ISSUES_OUTSIDE = 100;
const MAX_FIXED = 50;
/** These notes take nothing from the review of the files that were sent. */
const HARMLESS_CHANNELS = [
  'material-truncated',
  'parts-left-out',
  'gate-inconclusive',
  'inexact-under-ceiling',
  'dropped-members',
  'proof-unfinished',
];

/** Every seat of the bench reviewed and judged, with its own model. */
function isWhole({ degrades = [] }: Verdict): boolean {
  return degrades.every(({ kind, channel }) =>
    kind === 'degrade' ? HARMLESS_CHANNELS.includes(channel) : channel !== 'leg-fallback',
  );
}

function remember(issue: Issue, verdict: Verdict, recall: Recall): RememberedIssue[] {
  const { id, findingIds, representative, state, dismissal, fingerprint, anchor, ...rest } = issue;
  const lead = verdict.findings.find((finding) => finding.id === representative);
  // An issue that nobody raised is known only from its denial, which lists it again.
  if (!lead || !fingerprint || !anchor || issue.raisedBy.length === 0) return [];
  const kept = { ...rest, fingerprint, anchor, recommended: dismissal?.wasRecommended ?? issue.recommended };
  const earlier = lead.earlier && recall.issues.find((each) => each.issue.fingerprint === fingerprint);
  if (earlier) return [{ issue: kept, finding: earlier.finding, claims: earlier.claims, raisedIn: earlier.raisedIn }];
  const { id: _, tier, basis, confidence, adjudications, evidence, debate, ...said } = lead;
  const { tierOverride, duplicateOf, decision, reason, applied, ...finding } = said;
  const rationale = finding.rationale && shorten(finding.rationale, MAX_RATIONALE_CHARS);
  const claims = claimsOf(issue, verdict.findings);
  return [{ issue: kept, finding: { ...finding, rationale }, claims, raisedIn: recall.change }];
}

/** It follows a renamed file. */
function keep({ issue, path, finding, claims, raisedIn }: RecalledIssue): RememberedIssue {
  return { issue: { ...issue, anchor: { ...issue.anchor, path } }, finding, claims, raisedIn };
}

function fixesOf(verdict: Verdict, recall: Recall): RememberedFix[] {
  const fixedNow = recall.issues
    .filter(({ issue }) => verdict.fixed?.some(({ fingerprint }) => fingerprint === issue.fingerprint))
    .map((each) => ({ ...keep(each), isFixedElsewhere: each.code === 'untouched' }));
  return [...fixedNow, ...(recall.fixed ?? [])];
}

/** What else the review of a file now rests on: the files that fixed its issue, and denials that kept the seats quiet. */
function withNeeds(file: ReviewedFile, verdict: Verdict, recall: Recall): ReviewedFile {
  const isFixedElsewhere = recall.issues.some(
    ({ code, path = file.path, issue }) =>
      code === 'untouched' &&
      path === file.path &&
      verdict.fixed?.some((each) => each.fingerprint === issue.fingerprint),
  );
  const onlyListed = verdict.issues.filter(
    ({ raisedBy, anchor }) => raisedBy.length === 0 && (anchor?.path ?? file.path) === file.path,
  );
  const needs = new Set([
    ...(file.needs ?? []),
    ...(isFixedElsewhere ? recall.sent.map(({ hash }) => hash) : []),
    ...onlyListed.flatMap(({ dismissal }) => dismissal?.fingerprint ?? []),
  ]);
  return needs.size > 0 ? { ...file, needs: [...needs] } : file;
}

export function nextMemory(verdict: Verdict, recall: Recall, createdAt: string): ReviewMemory {
  const read = new Set(filesWith('reviewed', verdict.coverage).map(({ path }) => path));
  const reviewed = verdict.memory?.checked && isWhole(verdict) ? recall.sent.filter(({ path }) => read.has(path)) : [];
  const listed = new Set(verdict.issues.map(({ fingerprint }) => fingerprint));
  const outside = recall.issues.filter(({ code, issue }) => code === 'outside' && !listed.has(issue.fingerprint));
  // A file must not count as reviewed once one of its issues is forgotten.
  const forgotten = new Set(outside.slice(MAX_ISSUES_OUTSIDE).map(({ path }) => path));
  return {
    schemaVersion: 2,
    type: 'review-memory',
    runId: verdict.runId,
    createdAt,
    overallVerdict: verdict.overallVerdict,
    files: [
      ...[...reviewed, ...recall.unchanged].map((file) => withNeeds(file, verdict, recall)),
      ...recall.setAside,
    ].filter(({ path }) => !forgotten.has(path)),
    issues: [
      ...verdict.issues.flatMap((issue) => remember(issue, verdict, recall)),
      ...outside.slice(0, MAX_ISSUES_OUTSIDE).map(keep),
    ],
    fixed: fixesOf(verdict, recall)
      .filter(({ issue }) => !listed.has(issue.fingerprint))
      .slice(0, MAX_FIXED),
  };
}
