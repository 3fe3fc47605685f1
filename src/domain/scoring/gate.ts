// The gate fails on a serious issue that the council recommends. It passes only on evidence that every file was shown,
// every finding was read and every serious finding was voted on. Anything less is inconclusive.
import type { Severity } from '../documents/scoring/finding.ts';
import type { FailOn, Gate } from '../documents/scoring/gate.ts';
import type { Issue, Tally } from '../documents/scoring/tally.ts';
import { filesWith, listFiles, nextSteps } from '../material/coverage.ts';
import { adviceFor, type FlaglessFace } from '../options/advice.ts';
import { option } from '../options/options.ts';
import { phrase } from '../phrase.ts';
import { plural } from '../text/plain.ts';
import { hasAnswered, type ScoredSeat } from './bench.ts';
import { FAIL_ON } from './scales.ts';
import type { SeatedFinding } from './speakers.ts';
import { isWithdrawn, severityRank } from './tiers.ts';

export interface GateInput extends Pick<Tally, 'meta' | 'judged' | 'issues' | 'memory'> {
  findings: readonly SeatedFinding[];
  bench: readonly ScoredSeat[];
  failOn: FailOn;
  /** Whom the next steps are worded for. */
  face?: FlaglessFace;
}

/** Evidence that a pass needs and the run lacks. */
interface Gap {
  reason: string;
  nextStep: string;
}

const MAX_NAMED = 5;

function named(ids: readonly string[]): string {
  const rest = ids.length - MAX_NAMED;
  return `${ids.slice(0, MAX_NAMED).join(', ')}${rest > 0 ? ` and ${rest} more` : ''}`;
}

export function reachesLevel({ severity }: { severity: Severity }, failOn: FailOn): boolean {
  return severityRank(severity) <= severityRank(failOn);
}

/** A quick run has no rankings. It needs the same votes as any other, on every finding that could fail the gate. */
function twoJudgesRanked({ face, judged, meta, memory }: GateInput): Gap | null {
  if (judged || meta.quick || memory?.sentFiles === 0) return null;
  // A new run would pay for the reviews again, but a workflow has no run to resume.
  const resume =
    face === 'action' ? '' : `go on with amicus council resume ${meta.runId} if judges were lost, or else `;
  return {
    reason: 'fewer than two judges cross-reviewed the findings',
    nextStep: `${resume}run it again with at least two seats that finish judging`,
  };
}

function twoModelsReviewed({ face, bench, findings, memory }: GateInput): Gap | null {
  // Memory holds a file only if the run that read it met these requirements.
  if (memory?.sentFiles === 0) return null;
  // A seat's conformance covers its judging too, so findings on record settle the matter.
  const raisers = new Set(findings.map(({ by }) => by.seatId));
  const isReadable = ({ id, review }: ScoredSeat): boolean =>
    raisers.has(id) || !review || (hasAnswered(review) && ['clean', 'repaired'].includes(review.conformance));
  if (new Set(bench.filter(isReadable).map(({ model }) => model)).size >= 2) return null;
  return {
    reason: 'fewer than two different models gave readable findings',
    nextStep: adviceFor(face, phrase`add a different model with ${option('models')}, and run it again`),
  };
}

function everyFileShown({ face, meta }: GateInput): Gap | null {
  const unseen = filesWith('unreviewed', meta.coverage);
  if (unseen.length > 0) {
    const count = plural(unseen.length, 'file');
    // Some seat may have seen a file whose part is unreviewed.
    const what = unseen.some(({ parts }) => parts) ? `${count} went unreviewed` : `no model saw ${count}`;
    return {
      reason: `${what}: ${listFiles(unseen)}`,
      nextStep: nextSteps(unseen, face),
    };
  }
  if (!meta.materialTruncated) return null;
  return {
    reason: 'the council saw only part of the material',
    nextStep: adviceFor(face, phrase`raise ${option('maxBytes')}, and run it again`),
  };
}

function everyFindingRead({ bench }: GateInput): Gap | null {
  const unread = bench.filter(({ hasUnreadFindings }) => hasUnreadFindings).map(({ id }) => id);
  if (unread.length === 0) return null;
  return {
    reason: `some findings of ${named(unread)} could not be read`,
    nextStep: "read that review in the run's review-*.md files, or run it again with another model in that seat",
  };
}

/** A twin that agrees only repeats its model, so it is no check on the finding. */
function hasVote({ by, peerVotes }: SeatedFinding): boolean {
  return peerVotes.some(
    (vote) => vote.verdict === 'dispute' || (['agree', 'neutral'].includes(vote.verdict) && vote.by.model !== by.model),
  );
}

/** The issues with a finding at the gate's level that no second model has raised or voted on. */
export function unvotedIssues({
  findings,
  issues,
  failOn,
}: Pick<GateInput, 'findings' | 'issues' | 'failOn'>): Issue[] {
  const serious = new Map(findings.filter((f) => reachesLevel(f, failOn) && !isWithdrawn(f)).map((f) => [f.id, f]));
  return issues.filter((issue) => {
    if (issue.unvotedAt && reachesLevel({ severity: issue.unvotedAt }, failOn)) return true;
    const members = issue.findingIds.flatMap((id) => serious.get(id) ?? []);
    const hasSecondRaiser = reachesLevel(issue, failOn) && new Set(members.map(({ by }) => by.model)).size > 1;
    return !hasSecondRaiser && !members.every(hasVote);
  });
}

/** The issues at the gate's level that have their votes, where no second model agreed and no judge disputed. */
function undecidedIssues({ findings, issues, failOn }: Pick<GateInput, 'findings' | 'issues' | 'failOn'>): Issue[] {
  const byId = new Map(findings.map((finding) => [finding.id, finding]));
  return issues.filter((issue) => {
    // An issue that is carried over from the last review has no findings in this one.
    if (issue.unvotedAt && issue.basis.n > 0) return reachesLevel({ severity: issue.unvotedAt }, failOn);
    const members = issue.findingIds.flatMap((id) => byId.get(id) ?? []).filter((member) => !isWithdrawn(member));
    const agreeing = members.flatMap(({ peerVotes }) => peerVotes).filter(({ verdict }) => verdict === 'agree');
    const supporters = new Set([...members, ...agreeing].map(({ by }) => by.model));
    return reachesLevel(issue, failOn) && issue.basis.d === 0 && supporters.size === 1 && members.every(hasVote);
  });
}

/** The worst level at which a gate would lack a vote for or against the issue. */
export function unvotedSeverityOf(issue: Issue, findings: readonly SeatedFinding[]): FailOn | undefined {
  return FAIL_ON.find((failOn) =>
    [unvotedIssues, undecidedIssues].some((lacking) => lacking({ findings, issues: [issue], failOn }).length > 0),
  );
}

function checkYourself(ids: string, { memory }: GateInput): string {
  return `check ${ids} yourself, ${memory ? 'then fix it or deny it with amicus decide' : 'or run it again with other judges'}`;
}

function everySeriousFindingVotedOn(input: GateInput): Gap | null {
  const { failOn } = input;
  const undecided = undecidedIssues(input);
  const unvoted = unvotedIssues(input).filter((issue) => !undecided.includes(issue));
  if (unvoted.length === 0) return null;
  const ids = named(unvoted.map(({ id }) => id));
  return {
    reason: `no other model voted on ${ids}, raised at ${failOn} level${failOn === 'blocker' ? '' : ' or above'}`,
    nextStep: checkYourself(ids, input),
  };
}

function everySeriousIssueDecided(input: GateInput): Gap | null {
  const undecided = undecidedIssues(input);
  if (undecided.length === 0) return null;
  const ids = named(undecided.map(({ id }) => id));
  return {
    reason: `no judge could tell whether ${ids} ${undecided.length === 1 ? 'is' : 'are'} true`,
    nextStep: checkYourself(ids, input),
  };
}

function everyConfirmedQuoteFound({ issues, failOn }: GateInput): Gap | null {
  const isUnfounded = (issue: Issue): boolean =>
    reachesLevel(issue, failOn) && issue.tier === 'Confirmed' && issue.evidence.status === 'not-found';
  const ids = issues.filter(isUnfounded).map(({ id }) => id);
  if (ids.length === 0) return null;
  const fault = ids.length === 1 ? 'is confirmed, but its quote is' : 'are confirmed, but their quotes are';
  return { reason: `${named(ids)} ${fault} not in the material`, nextStep: `check ${named(ids)} yourself` };
}

/** Each returns null when the run has its evidence. */
const REQUIREMENTS = [
  twoJudgesRanked,
  twoModelsReviewed,
  everyFileShown,
  everyFindingRead,
  everySeriousFindingVotedOn,
  everySeriousIssueDecided,
  everyConfirmedQuoteFound,
];

/** Whether the seats did all that a pass asks of them, which a gate that has failed does not show. */
export function isFullyChecked(input: GateInput): boolean {
  return [twoJudgesRanked, twoModelsReviewed, everyFindingRead].every((requirement) => !requirement(input));
}

export function gateOf(scores: GateInput): Gate {
  const input = { ...scores, issues: scores.issues.filter(({ state }) => state !== 'dismissed') };
  const { issues, failOn } = input;
  if (input.meta.intent) return { status: 'inconclusive', failOn, blocking: [], reasons: ['a task has no gate'] };
  const blocking = issues.filter((issue) => issue.recommended && reachesLevel(issue, failOn)).map(({ id }) => id);
  if (blocking.length > 0) return { status: 'fail', failOn, blocking };
  const gaps = REQUIREMENTS.flatMap((requirement) => requirement(input) ?? []);
  if (gaps.length === 0) return { status: 'pass', failOn, blocking };
  const reasons = gaps.map(({ reason }) => reason);
  return { status: 'inconclusive', failOn, blocking, reasons, nextSteps: gaps.map(({ nextStep }) => nextStep) };
}
