import { nonBlank } from '../json.ts';
import type { VoteKind } from '../scoring/scales.ts';
import { type Answer, type AnswerShape, answerBlocks, answersIn, choiceOf, REASON_KEYS, VOTE_KEYS } from './answers.ts';
import { proseAround, unfinishedAnswer, withoutThinking } from './blocks.ts';
import { idFinder, type Reading } from './reading.ts';
import { readDebateAction, readVote } from './synonyms.ts';

export interface DefenceResponse {
  id: string;
  action: 'defend' | 'amend' | 'withdraw';
  /** Always there with `defend`. */
  argument?: string;
  /** There with `amend` alone. */
  claim?: string;
}

export interface Revote {
  id: string;
  verdict: VoteKind;
  reason?: string;
}

/** The valid entries of a reply; of two on one finding, the last. */
function readEntries<Entry>(
  reply: string,
  shape: AnswerShape,
  findingIds: readonly string[],
  readEntry: (id: string, answer: Answer) => Entry | undefined,
): Reading<Entry[]> {
  const text = withoutThinking(reply);
  const blocks = answerBlocks(text, shape);
  const unfinished = unfinishedAnswer(text, blocks, shape.listKeys.join('|'));
  if (unfinished) return { ok: false, errors: [unfinished], prose: text.trim() };
  const findId = idFinder(findingIds);
  const entries = new Map<string, Entry>();
  for (const answer of blocks.flatMap(({ value }) => answersIn(value, shape.choiceKeys))) {
    const id = findId(answer.id);
    const entry = id && readEntry(id, answer);
    if (entry) entries.set(id, entry);
  }
  return { ok: true, value: [...entries.values()], prose: proseAround(text, blocks) };
}

function readResponse(id: string, { choices, fields }: Answer): DefenceResponse | undefined {
  const action = choiceOf(choices, readDebateAction);
  const argument = nonBlank(fields.first(['argument', ...REASON_KEYS])[0]);
  const claim = action === 'amend' ? nonBlank(fields.first(['claim'])[0]) : undefined;
  if (!action || (action === 'defend' && !argument) || (action === 'amend' && !claim)) return undefined;
  return { id, action, ...(argument && { argument }), ...(claim && { claim }) };
}

function readRevote(id: string, { choices, fields }: Answer): Revote | undefined {
  const verdict = choiceOf(choices, readVote);
  const reason = nonBlank(fields.first(REASON_KEYS)[0]);
  return verdict && { id, verdict, ...(reason && { reason }) };
}

export function readDefence(text: string, findingIds: readonly string[]): Reading<{ responses: DefenceResponse[] }> {
  const reading = readEntries(text, { listKeys: ['responses'], choiceKeys: ['action'] }, findingIds, readResponse);
  return reading.ok ? { ...reading, value: { responses: reading.value } } : reading;
}

export function readRevotes(text: string, findingIds: readonly string[]): Reading<{ revotes: Revote[] }> {
  const reading = readEntries(text, { listKeys: ['revotes', 'votes'], choiceKeys: VOTE_KEYS }, findingIds, readRevote);
  return reading.ok ? { ...reading, value: { revotes: reading.value } } : reading;
}
