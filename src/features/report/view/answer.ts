// The result of a task, in the words that the terminal, the reports and the Workspace share. The chair writes the
// answer, and code lays out all the rest, so no chair can leave a dissenter out.
import type { OverallVerdict } from '../../../domain/documents/scoring/finding.ts';
import type { Issue } from '../../../domain/documents/scoring/tally.ts';
import type { Verdict, VerdictFinding } from '../../../domain/documents/scoring/verdict.ts';
import { isWithdrawn, raiserSeatOf, severityRank, voterOf } from '../../../domain/scoring/tiers.ts';
import { oneLine, plainText } from '../../../domain/text/plain.ts';
import { EVIDENCE_LABELS, placeOf, type Voice } from './issues.ts';
import type { Namer } from './seats.ts';

export interface ClaimView {
  id: string;
  number: string;
  claim: string;
  /** Who made it and who agreed, as in "Claimed by gpt and opus; gemini agrees". */
  byline: string;
  /** The source or the computation, or "assumption". */
  source: string;
  quote: string;
  /** Each seat's reason: those who made the claim, those who agree, then those who dispute it. */
  voices: Voice[];
}

export interface ClaimGroup {
  key: 'agreed' | 'split' | 'alone';
  title: string;
  claims: ClaimView[];
}

export interface AnswerView {
  /** The chair's answer. Empty if it gave none. */
  text: string;
  outcome: string;
  meaning: string;
  positions: { seat: string; answer: string }[];
  /** Those that have claims. */
  groups: ClaimGroup[];
}

export const AGREEMENT_CAVEAT =
  'Votes and tiers show agreement between models, not truth: they can all be wrong together.';
export const POSITIONS_TITLE = 'What each model answered';
export const CLAIM_STANCES: Record<Voice['stance'], string> = {
  raised: 'says',
  agree: 'agrees',
  dispute: 'disputes it',
  neutral: 'cannot tell',
  withdrew: 'withdrew it',
};

const MEANINGS: Partial<Record<OverallVerdict, string>> = {
  Converged: 'The chair finds that the models reach the same answer.',
  Split: 'The models reach different answers.',
  Insufficient: 'There is too little to go on for a firm answer.',
};

const TITLES: Record<ClaimGroup['key'], string> = {
  agreed: 'Where they agreed',
  split: 'Where they split',
  alone: 'What only one of them saw',
};

const STANCES: Voice['stance'][] = ['raised', 'agree', 'dispute', 'neutral', 'withdrew'];
/** A seat has one voice on a claim, and its dissent is never hidden behind another. */
const PRECEDENCE: Voice['stance'][] = ['withdrew', 'dispute', 'raised', 'agree', 'neutral'];

function voicesOn(members: readonly VerdictFinding[]): Voice[] {
  const all = members.flatMap((member): Voice[] => [
    { seat: raiserSeatOf(member), stance: isWithdrawn(member) ? 'withdrew' : 'raised', reason: member.rationale ?? '' },
    ...member.adjudications.flatMap((vote) => {
      const stance = STANCES.find((known) => known === vote.verdict);
      return stance ? { seat: voterOf(vote), stance, reason: vote.reason ?? '' } : [];
    }),
  ]);
  const heard = new Set<string>();
  return all
    .sort((a, b) => PRECEDENCE.indexOf(a.stance) - PRECEDENCE.indexOf(b.stance))
    .filter(({ seat }) => !heard.has(seat) && heard.add(seat))
    .sort((a, b) => STANCES.indexOf(a.stance) - STANCES.indexOf(b.stance));
}

function listed(names: readonly string[]): string {
  return [names.slice(0, -1).join(', '), names.at(-1)].filter(Boolean).join(' and ');
}

function bylineOf(voices: readonly Voice[]): string {
  const said = (stance: Voice['stance'], one: string, several = one): string => {
    const seats = voices.filter((voice) => voice.stance === stance).map(({ seat }) => seat);
    return seats.length > 0 ? `${listed(seats)} ${seats.length === 1 ? one : several}` : '';
  };
  const parts = [
    said('raised', 'said so'),
    said('agree', 'agrees', 'agree'),
    said('dispute', 'disputes it', 'dispute it'),
    said('neutral', 'cannot tell'),
    said('withdrew', 'withdrew it'),
  ];
  return parts.filter(Boolean).join('; ');
}

/** Judges agree with most things that are true, so a side point that one seat thought of counts as that seat's alone. */
function groupOf({ severity }: Issue, voices: readonly Voice[]): ClaimGroup['key'] {
  const count = (...stances: Voice['stance'][]): number =>
    voices.filter(({ stance }) => stances.includes(stance)).length;
  if (count('dispute', 'withdrew') > 0) return 'split';
  const isCentral = severityRank(severity) <= severityRank('major');
  return count('raised') + (isCentral ? count('agree') : 0) > 1 ? 'agreed' : 'alone';
}

function claimView(issue: Issue, lead: VerdictFinding, voices: Voice[]): ClaimView {
  const { evidence = { status: 'none' } } = lead;
  const isInvented = evidence.status === 'not-found';
  return {
    id: issue.id,
    number: oneLine(issue.id.replace(/^issue-/, '')),
    claim: oneLine(lead.claim ?? ''),
    byline: bylineOf(voices),
    source: [placeOf(evidence, lead.location), isInvented && EVIDENCE_LABELS['not-found']].filter(Boolean).join(', '),
    quote: evidence.status === 'verified' ? plainText(lead.quote ?? '').trimEnd() : '',
    voices,
  };
}

function groupsOf({ issues, findings }: Verdict, name: Namer, withNames: Namer): ClaimGroup[] {
  const byId = new Map(findings.map((finding) => [finding.id, finding]));
  const placed = issues.flatMap((issue) => {
    const lead = byId.get(issue.representative);
    const voices = voicesOn(issue.findingIds.flatMap((id) => byId.get(id) ?? []));
    const shown = voices.map(({ seat, stance, reason }) => ({
      seat: name(seat),
      stance,
      reason: withNames(oneLine(reason)),
    }));
    return lead ? { group: groupOf(issue, voices), claim: claimView(issue, lead, shown) } : [];
  });
  return (['agreed', 'split', 'alone'] as const)
    .map((key) => ({
      key,
      title: TITLES[key],
      claims: placed.flatMap(({ group, claim }) => (group === key ? claim : [])),
    }))
    .filter(({ claims }) => claims.length > 0);
}

export function answerView(verdict: Verdict, name: Namer = oneLine): AnswerView {
  const { overallVerdict, positions = [] } = verdict;
  // The chair and the judges knew the seats only by label, which means nothing to the reader.
  const seats = new Map(positions.map(({ label, seat }) => [label, name(seat)]));
  const withNames = (text: string): string => text.replace(/\bReview [A-Z]\b/g, (label) => seats.get(label) ?? label);
  const text = withNames(plainText(verdict.synthesis ?? '').trim());
  const unrated = text ? 'The chair did not say whether the models agree.' : "Each model's own answer stands alone.";
  return {
    text,
    outcome: overallVerdict ?? (text ? 'Not rated' : 'No answer from the chair'),
    meaning: (overallVerdict && MEANINGS[overallVerdict]) ?? unrated,
    positions: positions.map(({ seat, answer }) => ({ seat: name(seat), answer: oneLine(answer) })),
    groups: groupsOf(verdict, name, withNames),
  };
}

/** The voices that a short form shows: on a split both sides' reasons, and on a lone claim its maker's. */
export function tellingVoices({ voices }: ClaimView, group: ClaimGroup['key']): Voice[] {
  if (group === 'agreed') return [];
  const maker = voices.find(({ stance }) => stance === 'raised' || stance === 'withdrew');
  return voices.filter((voice) => voice.reason && (voice === maker || voice.stance === 'dispute'));
}
