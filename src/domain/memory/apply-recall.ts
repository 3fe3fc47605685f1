// After the votes: gives each issue its fingerprint and state, and adds the earlier issues that nobody raised again.
import { groupBy } from '../collections.ts';
import type { Anchor, FixedIssue } from '../documents/scoring/issue-history.ts';
import type { Issue, TalliedFinding, Tally } from '../documents/scoring/tally.ts';
import { sourceLines } from '../evidence/source-lines.ts';
import type { MaterialLine } from '../material/line-format.ts';
import type { FlaglessFace } from '../options/advice.ts';
import { gateOf, isFullyChecked, unvotedSeverityOf } from '../scoring/gate.ts';
import { placeOf } from '../scoring/grouping/places.ts';
import { numberIssues } from '../scoring/issues.ts';
import { seatedScores } from '../scoring/tally.ts';
import { countTiers, severityRank } from '../scoring/tiers.ts';
import { shorten } from '../text/plain.ts';
import { anchorAt, fingerprintOf } from './anchor.ts';
import type { Recall, RecalledIssue, StandingDismissal } from './recall.ts';
import { pairIssues, type Sighting, samenessOf } from './same-issue.ts';

const MAX_CLAIMS = 3;
const MAX_CLAIM_CHARS = 300;
const MAX_ANCHOR_FILES = 20;

/** An issue on its way into the tally. */
interface Entry extends Sighting {
  issue: Omit<Issue, 'id'> & { anchor: Anchor };
  /** Only for an issue that no seat raised in this run. */
  carried?: TalliedFinding;
}

/** The issue in the words of its first few findings, the representative's first. */
export function claimsOf(
  issue: Pick<Issue, 'findingIds' | 'representative'>,
  findings: readonly Pick<TalliedFinding, 'id' | 'claim'>[],
): string[] {
  const claimOf = (id: string): string =>
    shorten(findings.find((finding) => finding.id === id)?.claim ?? '', MAX_CLAIM_CHARS);
  return [...new Set([issue.representative, ...issue.findingIds].map(claimOf))].filter(Boolean).slice(0, MAX_CLAIMS);
}

function entryOf(
  { id, ...issue }: Issue,
  tally: Tally,
  linesByPath: Map<string | undefined, MaterialLine[]>,
  recall: Recall,
): Entry {
  const members = [issue.representative, ...issue.findingIds].flatMap(
    (id) => tally.findings.find((finding) => finding.id === id) ?? [],
  );
  const { location, quote } =
    members.find(({ evidence }) => evidence?.status === issue.evidence.status) ?? members[0] ?? {};
  const files = [...recall.sent, ...recall.unchanged];
  const [stated] = placeOf({ location }).spots;
  const statedPath = stated?.file && files.find((file) => `/${file.path.toLowerCase()}`.endsWith(stated.file))?.path;
  const { path = statedPath || undefined, line = issue.evidence.path ? 0 : stated?.first } = issue.evidence;
  const lines = path === undefined ? undefined : linesByPath.get(path);
  const inLines = path && lines && (line || issue.evidence.path) ? anchorAt(path, lines, line ?? 0, quote) : undefined;
  const named = files.filter((file) => file.path === path);
  const suspects = (named.length > 0 ? named : recall.sent).slice(0, MAX_ANCHOR_FILES);
  const anchor = inLines ?? { path, code: [], files: suspects.map(({ path, hash }) => ({ path, hash })) };
  return { issue: { ...issue, anchor }, path, line: line || undefined, quote, claims: claimsOf(issue, members) };
}

/** A second look at the same code may add to an issue's standing, but cannot take from it. */
function raisedAgain(entry: Entry, earlier: RecalledIssue): Entry {
  const { fingerprint, firstRunId } = earlier.issue;
  const issue = { ...entry.issue, fingerprint, firstRunId, state: 'open' as const };
  if (earlier.code !== 'untouched') return { ...entry, issue };
  const before = carried(earlier, '').issue;
  const wasWorse = !issue.recommended || severityRank(before.severity) < severityRank(issue.severity);
  const { severity, tier, basis, recommended } = before.recommended && wasWorse ? before : issue;
  // A seat that was not sent the file has no lines to point to.
  const { anchor, evidence } = issue.evidence.path && issue.anchor.code.length > 0 ? issue : before;
  const best = evidence.status === 'verified' || issue.evidence.status !== 'verified' ? evidence : issue.evidence;
  // Only a vote settles a doubt, and a milder severity is none.
  const { unvotedAt } = issue.basis.a + issue.basis.d === 0 && before.unvotedAt ? before : issue;
  return {
    ...entry,
    line: best.line ?? entry.line,
    issue: {
      ...issue,
      severity,
      tier,
      basis,
      recommended,
      unvotedAt,
      anchor,
      evidence: best,
      proof: issue.proof ?? before.proof,
    },
  };
}

function carried(
  { issue, finding, claims, path, line, quote }: Pick<RecalledIssue, 'issue' | 'finding' | keyof Sighting>,
  id: string,
): Entry {
  const evidence = issue.evidence.path && line ? { ...issue.evidence, path, line } : issue.evidence;
  const { tier, basis } = issue;
  const anchor = { ...issue.anchor, path };
  return {
    issue: { ...issue, findingIds: [id], representative: id, evidence, anchor, state: 'open' },
    carried: {
      ...finding,
      id,
      evidence,
      tier,
      basis,
      confidence: 'solid',
      tierOverride: null,
      adjudications: [],
      earlier: true,
    },
    claims,
    path,
    line,
    quote,
  };
}

/** Someone else's denial is listed though this memory never held the issue. */
function listed(dismissal: StandingDismissal, id: string): Entry {
  const { fingerprint, severity, claims, path, line, code, repeated, files, quote } = dismissal;
  const issue = {
    fingerprint,
    severity,
    anchor: { path, code, repeated, files },
    raisedBy: [],
    tier: 'Singleton' as const,
    basis: { a: 0, d: 0, n: 0 },
    evidence: quote ? { status: 'verified' as const, path, line } : { status: 'none' as const },
    recommended: false,
  };
  const finding = { raiser: '', severity, claim: claims[0], location: path, quote };
  return carried({ issue, finding, claims, path, line, quote }, id);
}

function denialOf(entry: Entry, dismissals: readonly StandingDismissal[]): StandingDismissal | undefined {
  const scored = dismissals.map((dismissal) => ({ dismissal, sameness: samenessOf(dismissal, entry) }));
  return scored.filter(({ sameness }) => sameness > 0).sort((a, b) => b.sameness - a.sameness)[0]?.dismissal;
}

function fixedIssueOf({ issue, finding }: RecalledIssue): FixedIssue {
  const { fingerprint, severity, recommended, anchor, evidence } = issue;
  return { fingerprint, severity, recommended, claim: finding.claim ?? '', path: anchor.path, line: evidence.line };
}

/** `resolved` holds the fingerprints of the earlier issues that the seats found fixed elsewhere. */
export function applyRecall(
  tally: Tally,
  recall: Recall,
  material: string,
  resolved: ReadonlySet<string>,
  face?: FlaglessFace,
): Tally {
  const { runId, coverage = [] } = tally.meta;
  const use = { lastRunId: recall.lastRunId, sentFiles: recall.sent.length, unchangedFiles: recall.unchanged.length };
  const scores = seatedScores(tally);
  const memory = { ...use, checked: use.sentFiles === 0 || isFullyChecked(scores) };
  const linesByPath = groupBy(sourceLines(material, []), ({ path }) => path);
  const raised = tally.issues.map((issue) =>
    entryOf({ ...issue, unvotedAt: unvotedSeverityOf(issue, scores.findings) }, tally, linesByPath, recall),
  );
  const pairs = pairIssues(recall.issues, raised);
  const repeated = new Set(pairs.values());
  const silent = recall.issues.filter((earlier) => !repeated.has(earlier) && earlier.code !== 'outside');
  const wasRead = (path?: string): boolean => coverage.some((file) => file.path === path && file.status === 'reviewed');
  const isFixed = ({ code, path, isAsked, issue }: RecalledIssue): boolean =>
    code === 'gone' ||
    (memory.checked && (code === 'changed' ? wasRead(path) : isAsked && resolved.has(issue.fingerprint)));

  let carriedCount = 0;
  const nextId = (): string => `earlier-${++carriedCount}`;
  const entries = [
    ...raised.map((entry) => {
      const earlier = pairs.get(entry);
      return earlier ? raisedAgain(entry, earlier) : entry;
    }),
    ...silent.filter((earlier) => !isFixed(earlier)).map((earlier) => carried(earlier, nextId())),
  ];
  const denials = new Map(entries.map((entry) => [entry, denialOf(entry, recall.dismissals)]));
  const used = new Set(denials.values());
  for (const dismissal of recall.dismissals)
    if (!used.has(dismissal)) denials.set(listed(dismissal, nextId()), dismissal);

  const inUse = new Set(entries.flatMap(({ issue }) => issue.fingerprint ?? []));
  const taken = new Set(
    [...recall.issues.map(({ issue }) => issue), ...recall.dismissals].map((each) => each.fingerprint),
  );
  const issues = [...denials].map(([{ issue, claims }, denial]): Omit<Issue, 'id'> => {
    const inherited = denial && !inUse.has(denial.fingerprint) ? denial.fingerprint : undefined;
    const { fingerprint = inherited ?? fingerprintOf(issue.anchor, claims[0] ?? '', taken), state = 'new' } = issue;
    for (const set of [inUse, taken]) set.add(fingerprint);
    const known = { ...issue, fingerprint, state, firstRunId: issue.firstRunId ?? runId };
    if (!denial) return known;
    const dismissal = {
      fingerprint: denial.fingerprint,
      claims: denial.claims,
      reason: denial.reason,
      wasRecommended: issue.recommended,
    };
    return { ...known, state: 'dismissed', recommended: false, dismissal };
  });
  const numbered = numberIssues(issues);
  const findings = [...tally.findings, ...[...denials.keys()].flatMap((entry) => entry.carried ?? [])];
  return {
    ...tally,
    findings,
    tierCounts: countTiers(findings),
    issues: numbered,
    fixed: silent.filter(isFixed).map(fixedIssueOf),
    memory,
    gate: gateOf({ ...scores, memory, issues: numbered, face }),
  };
}
