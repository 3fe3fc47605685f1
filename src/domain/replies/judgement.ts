import { fieldsOf, nonBlank, shown } from '../json.ts';
import { VOTES, type VoteKind } from '../scoring/scales.ts';
import { matchChoice } from '../text/choice.ts';
import { extractObject } from './extract.ts';
import { idFinder, type Reading, type ReplyError, readingOf } from './reading.ts';

export interface JudgeVote {
  id: string;
  verdict: VoteKind;
  reason?: string;
  sameAs?: string;
}

export interface Judgement {
  /** Labels, best first; a nested array is a tie. */
  ranking: (string | string[])[];
  adjudications: JudgeVote[];
}

/** What the judge was shown. Whatever it says about its own review is dropped. */
interface Ballot {
  labels: readonly string[];
  findingIds: readonly string[];
  ownLabel?: string;
}

function letterOf(label: unknown): string | undefined {
  return typeof label === 'string' ? label.replace(/review|[\s_-]/gi, '').toUpperCase() : undefined;
}

function readRanking(written: unknown, { labels, ownLabel }: Ballot, errors: ReplyError[]): Judgement['ranking'] {
  const labelByLetter = new Map(labels.map((label) => [letterOf(label), label]));
  const seen = new Set<string>();
  const readLabel = (entry: unknown): string[] => {
    const letter = letterOf(entry);
    if (ownLabel && letter === letterOf(ownLabel)) return [];
    const label = labelByLetter.get(letter);
    if (!label) errors.push({ code: 'UNKNOWN_LABEL', detail: `${shown(entry)} is not one of ${labels.join(', ')}.` });
    else if (seen.has(label)) errors.push({ code: 'DUPLICATE_LABEL', detail: `${label} is ranked twice.` });
    else seen.add(label);
    return label ? [label] : [];
  };
  const ranking = (Array.isArray(written) ? written : []).flatMap((entry): Judgement['ranking'] => {
    const tied = [entry].flat().flatMap(readLabel);
    return tied.length > 1 ? [tied] : tied;
  });
  if (ranking.length === 0 && errors.length === 0) {
    errors.push({ code: 'BAD_RANKING', detail: `"ranking" must be an array of ${labels.join(', ')}, best first.` });
  }
  return ranking;
}

function readVotes(written: unknown, { findingIds, ownLabel }: Ballot, errors: ReplyError[]): JudgeVote[] {
  if (!Array.isArray(written)) {
    const nothingToJudge = findingIds.length === 0 && (written === undefined || written === null);
    if (!nothingToJudge) errors.push({ code: 'BAD_ADJUDICATIONS', detail: '"adjudications" is not an array.' });
    return [];
  }
  const findId = idFinder(findingIds);
  const isOwn = (id: unknown): boolean =>
    typeof id === 'string' && /^([A-Z]+)\d+$/.exec(id)?.[1] === letterOf(ownLabel);
  const votes = new Map<string, JudgeVote>();
  for (const entry of written.map(fieldsOf)) {
    if (ownLabel && isOwn(entry.id)) continue;
    const id = findId(entry.id);
    const verdict = matchChoice(VOTES, entry.verdict);
    if (!id) errors.push({ code: 'UNKNOWN_FINDING_ID', detail: `${shown(entry.id)} is not an id in the index.` });
    if (!verdict) {
      const detail = `The verdict on ${shown(entry.id)} is ${shown(entry.verdict)}, not one of ${VOTES.join(', ')}.`;
      errors.push({ code: 'BAD_VERDICT', detail });
    }
    if (!id || !verdict) continue;
    const reason = nonBlank(entry.reason);
    const sameAs = findId(entry.sameAs);
    votes.set(id, { id, verdict, ...(reason && { reason }), ...(sameAs && sameAs !== id && { sameAs }) });
  }
  return [...votes.values()];
}

export function readJudgement(text: string, ballot: Ballot): Reading<Judgement> {
  const extracted = extractObject(text, 'ranking');
  if (!extracted.ok) return extracted;
  const errors: ReplyError[] = [];
  const ranking = readRanking(extracted.value.ranking, ballot, errors);
  const adjudications = readVotes(extracted.value.adjudications, ballot, errors);
  return readingOf({ ranking, adjudications }, errors, extracted.prose);
}
