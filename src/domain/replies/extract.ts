import { fieldsOf, type JsonObject } from '../json.ts';
import { paragraphs } from '../text/plain.ts';
import { type Block, lastFencedBlock } from './fenced-block.ts';
import { looseObjects } from './loose-objects.ts';
import type { Reading } from './reading.ts';

const FENCE_REACH_CHARS = 40;

/** Thinking that never closes was cut off, and leaves no answer. */
export function withoutThinking(text: string): string {
  const tag = /^\s*<(think|thinking)>/i.exec(text)?.[1];
  if (!tag) return text;
  const closing = new RegExp(`</${tag}>`, 'i').exec(text);
  return closing ? text.slice(closing.index + closing[0].length) : '';
}

/** The object together with the fence around it, of any label; undefined when it stands bare. */
function withFence(text: string, block: Block): Block | undefined {
  const before = text.slice(Math.max(0, block.start - FENCE_REACH_CHARS), block.start);
  const opener = /(?:`{3,}|~{3,}) ?\w*\s*$/.exec(before)?.[0];
  if (!opener) return undefined;
  const closer = /^\s*(?:`{3,}|~{3,})/.exec(text.slice(block.end, block.end + FENCE_REACH_CHARS))?.[0] ?? '';
  return { value: block.value, start: block.start - opener.length, end: block.end + closer.length };
}

function answerBlock(text: string, key: string, strict: Block | undefined): Block | undefined {
  const answers = (block: Block): boolean => key in fieldsOf(block.value);
  const lastMention = text.lastIndexOf(`"${key}"`);
  let fenced = strict && answers(strict) ? strict : undefined;
  if (fenced && lastMention < fenced.end) return fenced;
  let bare: Block | undefined;
  for (const object of looseObjects(text)) {
    if (!answers(object)) continue;
    const inFence = withFence(text, object);
    if (!inFence) bare = object;
    else if (!fenced || inFence.start > fenced.start) fenced = inFence;
  }
  // A bare object with a broken one after it is a quotation or a draft, not the answer.
  return fenced ?? (bare && lastMention < bare.end ? bare : undefined);
}

/** The answer began in a last fence and never ended, so a whole block before it is not the answer either. */
function isCutOff(text: string, key: string, after: number): boolean {
  const lastFence = text.lastIndexOf('```');
  return lastFence >= after && /^```json/i.test(text.slice(lastFence)) && text.includes(`"${key}"`, lastFence);
}

/** The JSON object of a reply: the last that has `key`, mended where a slip has only one meaning. */
export function extractObject(reply: string, key: string): Reading<JsonObject> {
  const text = withoutThinking(reply);
  const strict = lastFencedBlock(text);
  const block = answerBlock(text, key, 'code' in strict ? undefined : strict) ?? strict;
  if ('code' in block) return { ok: false, errors: [block], prose: text.trim() };
  if (isCutOff(text, key, block.end)) {
    const error = { code: 'NO_FENCED_BLOCK', detail: 'The last ```json block is cut off.' };
    return { ok: false, errors: [error], prose: text.trim() };
  }
  if (!(key in fieldsOf(block.value)) && text.includes(`"${key}"`)) {
    const error = {
      code: 'NOT_PARSEABLE',
      detail: `The block with "${key}" is not a valid JSON object with that key.`,
    };
    return { ok: false, errors: [error], prose: text.trim() };
  }
  const around = [text.slice(0, block.start).trim(), text.slice(block.end).trim()];
  return { ok: true, value: fieldsOf(block.value), prose: paragraphs(...around) };
}
