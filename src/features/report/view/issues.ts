import type { Evidence, Severity, Tier } from '../../../domain/documents/scoring/finding.ts';
import type { Issue } from '../../../domain/documents/scoring/tally.ts';
import type { Verdict, VerdictFinding } from '../../../domain/documents/scoring/verdict.ts';
import { reachesLevel } from '../../../domain/scoring/gate.ts';
import { SEVERITIES, VOTES, type VoteKind } from '../../../domain/scoring/scales.ts';
import { isWithdrawn, raiserSeatOf, severityRank, voterOf } from '../../../domain/scoring/tiers.ts';
import { matchChoice } from '../../../domain/text/choice.ts';
import { oneLine, plainText, plural } from '../../../domain/text/plain.ts';
import { type FixView, fixView } from './fix.ts';
import { type ProofView, proofView } from './proof.ts';
import type { Namer } from './seats.ts';

/** What one seat had to say about an issue. */
export interface Voice {
  seat: string;
  stance: VoteKind | 'raised' | 'withdrew';
  reason: string;
}

export interface IssueView {
  id: string;
  /** The number in its id. */
  number: string;
  findingIds: string[];
  /** Only the issues of a review have these two. */
  fingerprint?: string;
  state?: Issue['state'];
  severity: Severity;
  tier: Tier;
  recommended: boolean;
  /** It fails the gate. */
  blocking: boolean;
  /** A blocker, a major, at the gate's level, or reproduced. The others are folded away. */
  serious: boolean;
  /** Serious, and neither recommended, voted down nor withdrawn: the reader has to judge it. */
  unsettled: boolean;
  claim: string;
  /** `path:line` where the quote was found, else the reviewer's own words for the place. */
  place: string;
  quote: string;
  evidence: Evidence;
  rationale: string;
  fix: FixView | undefined;
  proof: ProofView | undefined;
  raiser: string;
  voices: Voice[];
  /** As in "2 agree, 1 disputes". */
  support: string;
  /** What a reader would otherwise wonder about, such as why a confirmed issue is not recommended. */
  remarks: string[];
  decision: VerdictFinding['decision'];
  applied: boolean;
}

export const EVIDENCE_LABELS: Record<Evidence['status'], string> = {
  verified: 'quote verified',
  'not-found': 'quote not found in the material',
  none: 'quote not checked',
};

export const STANCE_LABELS: Record<Voice['stance'], string> = {
  raised: 'raised it too',
  agree: 'agrees',
  dispute: 'disputes',
  neutral: 'is neutral',
  withdrew: 'withdrew it',
};

export const TIER_MEANINGS: Record<Tier, string> = {
  Confirmed: 'Peers agreed, but the evidence or the support falls short.',
  Contested: 'The judges are split.',
  Singleton: 'One seat raised it, and no other took a side.',
  Disputed: 'Most judges think it is wrong.',
};

const STANCE_ORDER: Voice['stance'][] = ['raised', 'agree', 'dispute', 'neutral', 'withdrew'];

/** One voice for each seat but the representative's raiser: its strongest, as the issue's basis counts it. */
function voicesOn(members: VerdictFinding[], lead: VerdictFinding, name: Namer): Voice[] {
  const all = members.flatMap((member): Voice[] => {
    const seat = raiserSeatOf(member);
    const own: Voice = { seat, stance: 'raised', reason: member.claim === lead.claim ? '' : (member.claim ?? '') };
    const votes = member.adjudications.flatMap((vote): Voice[] => {
      const stance = matchChoice(VOTES, vote.verdict);
      return stance && voterOf(vote) !== seat ? [{ seat: voterOf(vote), stance, reason: vote.reason ?? '' }] : [];
    });
    if (!isWithdrawn(member)) return [own, ...votes];
    return [{ ...own, stance: 'withdrew' }, ...votes.filter(({ stance }) => stance !== 'agree')];
  });
  const heard = new Set([raiserSeatOf(lead)]);
  return all
    .sort((first, second) => STANCE_ORDER.indexOf(first.stance) - STANCE_ORDER.indexOf(second.stance))
    .filter(({ seat }) => !heard.has(seat) && heard.add(seat))
    .filter(({ stance, reason }) => stance !== 'neutral' || reason !== '')
    .map(({ seat, stance, reason }) => ({ seat: name(seat), stance, reason: oneLine(reason) }));
}

function describeSupport({ a, d, n }: Issue['basis']): string {
  const parts = [a > 0 && `${a} ${a === 1 ? 'agrees' : 'agree'}`, d > 0 && `${d} ${d === 1 ? 'disputes' : 'dispute'}`];
  return parts.filter(Boolean).join(', ') || (n > 0 ? `${n} cannot tell` : 'no peer vote');
}

const DEBATE_REMARKS = {
  defended: 'Its raiser defended it in the debate.',
  amended: 'Its raiser amended the claim in the debate.',
  withdrawn: 'Its raiser withdrew it in the debate.',
  'no-response': 'Its raiser did not answer in the debate.',
};

function remarksOn(issue: Issue, lead: VerdictFinding): string[] {
  const { tierOverride: override, debate, duplicateOf } = lead;
  const reason = lead.reason ?? issue.dismissal?.reason;
  const heldBack = issue.tier === 'Confirmed' && !issue.recommended && !issue.dismissal && !isWithdrawn(lead);
  const cause =
    issue.evidence.status === 'not-found' ? 'its quote is not in the material' : 'one model alone supports it';
  return [
    issue.state === 'open' && `Open since review ${issue.firstRunId}.`,
    reason && `Reason for the decision: ${reason}`,
    heldBack && `Not recommended: ${cause}.`,
    debate && DEBATE_REMARKS[debate.action],
    override && `Moved to ${override.to} by a decision${override.reason ? `: ${override.reason}` : '.'}`,
    duplicateOf && `Marked as a duplicate of ${duplicateOf}.`,
  ].flatMap((remark) => (remark ? [oneLine(remark)] : []));
}

export function placeOf({ status, path, line, page }: Evidence, location = ''): string {
  if (path && page) return oneLine(`${path}, page ${page}`);
  return oneLine(status === 'verified' && path ? `${path}${line ? `:${line}` : ''}` : location);
}

function issueView(issue: Issue, members: VerdictFinding[], { gate, runId }: Verdict, name: Namer): IssueView[] {
  const lead = members.find((member) => member.id === issue.representative);
  if (!lead) return [];
  // The issue takes its members' best evidence, so the quote shown has to be the one that earned it.
  const quoting = [lead, ...members].find((member) => member.evidence?.status === issue.evidence.status) ?? lead;
  const isSerious = (rated: { severity: Severity }): boolean =>
    reachesLevel(rated, 'major') || reachesLevel(rated, gate.failOn);
  // The issue has the severity that most of its raisers gave, and a graver one must not be folded away unseen.
  const graver = members.filter(
    (member) =>
      isSerious(member) && !isWithdrawn(member) && severityRank(member.severity) < severityRank(issue.severity),
  );
  const serious = isSerious(issue) || graver.length > 0;
  const support = issue.raisedBy.length === 0 && issue.dismissal ? 'not raised again' : describeSupport(issue.basis);
  const isVotedDown = (issue.basis.d > 0 && issue.basis.a === 0) || issue.tier === 'Disputed';
  return [
    {
      id: issue.id,
      number: oneLine(issue.id.replace(/^issue-/, '')),
      findingIds: issue.findingIds.map(oneLine),
      fingerprint: issue.fingerprint && oneLine(issue.fingerprint),
      state: issue.state,
      severity: issue.severity,
      tier: issue.tier,
      recommended: issue.recommended,
      blocking: gate.blocking.includes(issue.id),
      serious: serious || issue.proof?.status === 'reproduced',
      unsettled: serious && !issue.recommended && !issue.dismissal && !isVotedDown && !isWithdrawn(lead),
      claim: oneLine(lead.claim ?? '') || `Finding ${oneLine(lead.id)}`,
      place: placeOf(issue.evidence, lead.location),
      quote: plainText(quoting.quote ?? '').trimEnd(),
      evidence: issue.evidence,
      rationale: plainText(lead.rationale ?? '').trim(),
      fix: fixView(issue, [lead, ...members]),
      proof: issue.proof && proofView(issue.proof, runId, name),
      raiser: name(raiserSeatOf(lead)) || (lead.earlier ? 'an earlier review' : ''),
      voices: voicesOn([lead, ...members.filter((member) => member !== lead)], lead, name),
      support: graver[0] ? `${support}; also raised as a ${graver[0].severity}` : support,
      remarks: remarksOn(issue, lead),
      decision: lead.decision,
      applied: lead.applied,
    },
  ];
}

/** As in "1 blocker and 2 majors". */
export function countBySeverity(issues: readonly IssueView[]): string {
  const counts = SEVERITIES.flatMap((severity) => {
    const count = issues.filter((issue) => issue.severity === severity).length;
    return count > 0 ? plural(count, severity) : [];
  });
  return [counts.slice(0, -1).join(', '), counts.at(-1)].filter(Boolean).join(' and ');
}

export function issueViews(verdict: Verdict, name: Namer = oneLine): IssueView[] {
  const findings = new Map(verdict.findings.map((finding) => [finding.id, finding]));
  return verdict.issues.flatMap((issue) => {
    const members = issue.findingIds.flatMap((id) => findings.get(id) ?? []);
    return issueView(issue, members, verdict, name);
  });
}
