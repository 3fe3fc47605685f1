// Reads replies that answer findings one by one: a judge's votes, a raiser's defence, a second vote.
import { type Block, isPlacedAsAnswer, jsonBlocks } from './blocks.ts';
import { LooseObject } from './loose-json.ts';
import { bareId } from './reading.ts';

const ID_KEYS = ['id', 'findingid', 'finding'];
export const VOTE_KEYS = ['verdict', 'vote', 'decision', 'judgement', 'judgment', 'stance', 'adjudication', 'status'];
export const REASON_KEYS = ['reason', 'rationale', 'reasoning', 'explanation', 'justification', 'comment', 'why'];

/** What a reply says about one finding. */
export interface Answer {
  id: unknown;
  /** The vote or the action. It has several values when the reply contradicts itself. */
  choices: unknown[];
  fields: LooseObject;
}

export interface AnswerShape {
  /** The keys under which the answers are listed. */
  listKeys: readonly string[];
  /** The keys of an answer's vote or action. */
  choiceKeys: readonly string[];
}

/** The values under any of `keys`, however deep they are wrapped. */
export function valuesUnder(value: unknown, keys: readonly string[]): unknown[] {
  if (Array.isArray(value)) return value.flatMap((item) => valuesUnder(item, keys));
  if (!(value instanceof LooseObject)) return [];
  return value.entries.flatMap((entry) => (keys.includes(entry.key) ? [entry.value] : valuesUnder(entry.value, keys)));
}

/** Answers may be listed, wrapped, or keyed by the finding's id. */
export function answersIn(value: unknown, choiceKeys: readonly string[]): Answer[] {
  if (Array.isArray(value)) return value.flatMap((item) => answersIn(item, choiceKeys));
  if (!(value instanceof LooseObject)) return [];
  if (value.has(ID_KEYS) && value.has(choiceKeys)) {
    const choices = value.first(choiceKeys);
    const ids = value.first(ID_KEYS);
    return ids.length > 1 ? [] : [ids[0]].flat().map((id) => ({ id, choices, fields: value }));
  }
  return value.entries.flatMap(({ key: id, value: inner }): Answer[] => {
    if (!bareId(id)) return answersIn(inner, choiceKeys);
    return inner instanceof LooseObject
      ? [{ id, choices: inner.first(choiceKeys), fields: inner }]
      : [{ id, choices: [inner], fields: new LooseObject() }];
  });
}

/** The blocks of a reply that have one of the lists, or that are a bare list of answers to findings. */
export function answerBlocks(text: string, { listKeys, choiceKeys }: AnswerShape): Block[] {
  return jsonBlocks(text).filter((block) => {
    if (valuesUnder(block.value, listKeys).length > 0) return block.fence !== undefined || !isQuoted(text, block);
    const answers = answersIn(block.value, choiceKeys);
    return isPlacedAsAnswer(text, block) && answers.some(({ id, fields }) => bareId(id) && fields.has(choiceKeys));
  });
}

/** Inline code, as when a judge cites the material. */
function isQuoted(text: string, { start, end }: Block): boolean {
  return start > 1 && text[start - 1] === '`' && end < text.length - 1;
}

/** The one value that all of `choices` name. */
export function choiceOf<Value>(choices: readonly unknown[], read: (written: unknown) => Value): Value | undefined {
  const values = new Set(choices.map(read));
  return values.size === 1 ? [...values][0] : undefined;
}
