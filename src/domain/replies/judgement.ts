import { nonBlank, shown } from '../json.ts';
import { VOTES, type VoteKind } from '../scoring/scales.ts';
import { type Answer, answerBlocks, answersIn, choiceOf, REASON_KEYS, VOTE_KEYS, valuesUnder } from './answers.ts';
import { proseAround, unfinishedAnswer, withoutThinking } from './blocks.ts';
import { LooseObject } from './loose-json.ts';
import { bareId, idFinder, type Reading, type ReplyError, readingOf } from './reading.ts';
import { readVote } from './synonyms.ts';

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

const RANKING_KEYS = ['ranking', 'rankings', 'reviewranking', 'rankedreviews'];
const LABEL_KEYS = ['label', 'review', 'name', 'id'];
const SHAPE = { listKeys: [...RANKING_KEYS, 'adjudications', 'votes', 'verdicts'], choiceKeys: VOTE_KEYS };

/** "B" for "Review B", "review_b", "**B**" and "1. Review B (thorough)". */
function letterOf(label: unknown): string | undefined {
  if (typeof label !== 'string') return undefined;
  const [, letter] =
    /^[^a-z]*(?:review(?:er)?[^a-z]*)?([a-z])(?:[^a-z]*$|\W* [(—–-]|\W*:)/i.exec(label.slice(0, 80)) ?? [];
  return letter?.toUpperCase();
}

/** Sorts labels that come with a rank, where equal ranks are a tie. */
function byRank(ranked: readonly { label: unknown; rank: unknown }[]): unknown[] {
  const ranks = [...new Set(ranked.map(({ rank }) => rank))];
  // Numbers that do not start at 1 may be scores, where more is better.
  if (!ranks.includes(1) || !ranks.every((rank) => typeof rank === 'number')) return [];
  return ranks
    .sort((a, b) => a - b)
    .map((rank) => ranked.filter((entry) => entry.rank === rank).map(({ label }) => label));
}

/** The places of a ranking, best first, whether it is a list, a line such as "B > A = C", or a table of ranks. */
function placesOf(written: unknown): unknown[] {
  if (typeof written === 'string') return written.split(/[>,\n]/).map((place) => place.split('='));
  if (written instanceof LooseObject) {
    return byRank(
      written.entries.map(({ key, value }) =>
        typeof value === 'number' ? { label: key, rank: value } : { label: value, rank: Number(key) },
      ),
    );
  }
  if (!Array.isArray(written)) return [];
  if (!written.every((entry) => entry instanceof LooseObject)) return written;
  const ranked = written.map((entry) => ({
    label: entry.first(LABEL_KEYS)[0],
    rank: entry.first(['rank', 'position'])[0],
  }));
  return ranked.some(({ rank }) => rank !== undefined) ? byRank(ranked) : ranked.map(({ label }) => label);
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
  const ranking = placesOf(written).flatMap((entry): Judgement['ranking'] => {
    const tied = [entry].flat().flatMap(readLabel);
    return tied.length > 1 ? [tied] : tied;
  });
  if (ranking.length > 0 || errors.length > 0) return ranking;
  // One review can be ranked in only one way.
  if (labels.length === 1) return [...labels];
  errors.push({ code: 'BAD_RANKING', detail: `"ranking" must be an array of ${labels.join(', ')}, best first.` });
  return [];
}

/** Of two votes on one finding, the last counts. */
function readVotes(answers: readonly Answer[], { findingIds, ownLabel }: Ballot, errors: ReplyError[]): JudgeVote[] {
  const findId = idFinder(findingIds);
  const votes = new Map<string, JudgeVote>();
  const problems = new Map<unknown, ReplyError>();
  const strays: ReplyError[] = [];
  for (const { id: written, choices, fields } of answers) {
    if (ownLabel && bareId(written)?.replace(/\d+/, '') === letterOf(ownLabel)) continue;
    const id = findId(written);
    const verdict = choiceOf(choices, readVote);
    if (!id) strays.push({ code: 'UNKNOWN_FINDING_ID', detail: `${shown(written)} is not an id in the index.` });
    else if (!verdict) {
      const detail = `The verdict on ${id} is ${shown(choices[0])}, not one of ${VOTES.join(', ')}.`;
      problems.set(id, { code: 'BAD_VERDICT', detail });
    } else {
      const reason = nonBlank(fields.first(REASON_KEYS)[0]);
      const sameAs = findId(fields.first(['sameas', 'duplicateof']).flat()[0]);
      votes.set(id, { id, verdict, ...(reason && { reason }), ...(sameAs && sameAs !== id && { sameAs }) });
      problems.delete(id);
    }
  }
  // A vote on an unknown id matters only if it may have been meant for a finding that has none.
  for (const error of [...problems.values(), ...(votes.size < findingIds.length ? strays : [])]) errors.push(error);
  return [...votes.values()];
}

/** Votes that the judge left out are no error here: a repair could only invent them, so the judge is asked again. */
export function readJudgement(reply: string, ballot: Ballot): Reading<Judgement> {
  const text = withoutThinking(reply);
  const blocks = answerBlocks(text, SHAPE);
  const unfinished = unfinishedAnswer(text, blocks, SHAPE.listKeys.join('|'));
  if (unfinished) return { ok: false, errors: [unfinished], prose: text.trim() };
  const values = blocks.map(({ value }) => value);
  const errors: ReplyError[] = [];
  const ranking = readRanking(valuesUnder(values, RANKING_KEYS).at(-1), ballot, errors);
  const adjudications = readVotes(answersIn(values, VOTE_KEYS), ballot, errors);
  return readingOf({ ranking, adjudications }, errors, proseAround(text, blocks));
}

/** The sound votes in a judge's answer to the request for those that it left out. That answer gets no repair. */
export function readLateVotes(reply: string, ballot: Ballot): JudgeVote[] {
  const values = answerBlocks(withoutThinking(reply), SHAPE).map(({ value }) => value);
  return readVotes(answersIn(values, VOTE_KEYS), ballot, []);
}
