// Splits a reply into its JSON blocks and the prose around them.
import { parseLooseJson } from './loose-json.ts';
import type { ReplyError } from './reading.ts';

/** A JSON value, and the span of the reply that holds it and its fence. */
export interface Block {
  value: unknown;
  start: number;
  end: number;
  /** The label of its fence, in lower case; undefined when it stands bare. */
  fence: string | undefined;
  /** It is whole, but the value around it is broken or cut off. */
  isFragment: boolean;
}

const FENCE_REACH_CHARS = 40;
/** A false start is read again from its next bracket, and a model that loops can write a million of them. */
const MAX_STARTS = 5000;
const MAX_READS_OF_TEXT = 8;
const SHORT_TEXT_CHARS = 100_000;

/** Thinking that never closes was cut off, and leaves no answer. */
export function withoutThinking(text: string): string {
  const tag = /^\s*<(think|thinking)>/i.exec(text)?.[1];
  if (!tag) return text;
  const closing = new RegExp(`</${tag}>`, 'i').exec(text);
  return closing ? text.slice(closing.index + closing[0].length) : '';
}

function blockAt(text: string, value: unknown, start: number, end: number, brokenUntil: number): Block {
  const before = text.slice(Math.max(0, start - FENCE_REACH_CHARS), start);
  const [opener, label] = /(?:`{3,}|~{3,}) ?(\w*)\s*$/.exec(before) ?? [];
  if (opener === undefined) {
    return { value, start, end, fence: undefined, isFragment: start < brokenUntil || /(?:\[|\}\s*,)\s*$/.test(before) };
  }
  const closer = /^\s*(?:`{3,}|~{3,})(?![\w`~])/.exec(text.slice(end, end + FENCE_REACH_CHARS))?.[0] ?? '';
  const fence = label?.toLowerCase();
  return { value, start: start - opener.length, end: end + closer.length, fence, isFragment: false };
}

/** Every whole, outermost object or list of objects in the text, fenced or not. */
export function jsonBlocks(text: string): Block[] {
  const opening = /\{\s*(?:["'“‘#]|\/[/*]|\w+\s*:)|\[\s*(?:[{\]]|\/[/*])/g;
  const blocks: Block[] = [];
  let charsLeft = MAX_READS_OF_TEXT * Math.max(text.length, SHORT_TEXT_CHARS);
  let brokenUntil = 0;
  for (let starts = 0; starts < MAX_STARTS && charsLeft > 0; starts++) {
    const match = opening.exec(text);
    if (!match) break;
    const { value, end } = parseLooseJson(text, match.index);
    if (value === undefined) {
      charsLeft -= end - match.index;
      brokenUntil = Math.max(brokenUntil, end);
    } else blocks.push(blockAt(text, value, match.index, end, brokenUntil));
    opening.lastIndex = value === undefined ? match.index + 1 : end;
  }
  return blocks;
}

/** The text before each block, and last the text after them all. */
export function textAround(text: string, blocks: readonly Block[]): string[] {
  return [0, ...blocks.map(({ end }) => end)].map((from, index) => text.slice(from, blocks[index]?.start));
}

export function proseAround(text: string, blocks: readonly Block[]): string {
  const parts = textAround(text, blocks).map((part) => part.trim());
  return parts.filter(Boolean).join('\n\n');
}

/** Whether the block stands where an answer does, and not as code that the prose quotes. */
export function isPlacedAsAnswer(text: string, { fence, end }: Block): boolean {
  return fence?.startsWith('json') === true || text.slice(end).trim() === '';
}

/**
 * Why the blocks that were read are not the whole answer: there are none, or the answer goes on in a block that is
 * broken. `keys` matches the names of the answer's lists.
 */
export function unfinishedAnswer(text: string, blocks: readonly Block[], keys: string): ReplyError | undefined {
  const last = blocks.at(-1);
  const rest = text.slice(last?.end ?? 0);
  const lastFence = rest.lastIndexOf('```');
  if (lastFence >= 0 && /^```(?:json|\s*(?:\[\s*)?\{)/i.test(rest.slice(lastFence, lastFence + FENCE_REACH_CHARS))) {
    return { code: 'NO_FENCED_BLOCK', detail: 'The last ```json block is cut off.' };
  }
  // Prose may mention the list, as in: I left "findings": [] empty. Or it may cite it as inline code.
  const beginsList = new RegExp(`["'](?:${keys})["']\\s*:(?!\\s*\\[[.…]*\\])|\\b(?:${keys}):\\s*\\[\\s*\\{`, 'i');
  if (last?.isFragment || beginsList.test(rest.replace(/(?<!`)`[^`\n]{1,200}`(?!`)/g, ''))) {
    return { code: 'NOT_PARSEABLE', detail: 'The last block is not valid JSON, or is cut off.' };
  }
  if (last) return undefined;
  return /```json/i.test(text)
    ? { code: 'NOT_PARSEABLE', detail: 'No ```json block holds a valid JSON object of the required shape.' }
    : { code: 'NO_FENCED_BLOCK', detail: 'There is no closed ```json block.' };
}
