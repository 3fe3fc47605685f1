// Bills a request's input as a vendor's documentation says its prompt cache would. A token is four characters.
import { fieldsOf, isRecord } from '../../src/domain/json.ts';
import { CHARS_PER_TOKEN } from '../../src/domain/usage.ts';
import type { ScriptedRequest } from '../../src/scripted/script.ts';

/** `read` and `write` are multiples of the input rate. */
export interface CacheRules {
  read: number;
  write: number;
  leastTokens: number;
  /** A prefix can end only at a block with this field. */
  mark?: 'cache_control' | 'prompt_cache_breakpoint';
  /** Otherwise it can end at any multiple of this many tokens. */
  stepTokens?: number;
}

export interface InputTokens {
  input: number;
  cacheRead: number;
  cacheWrite: number;
}

/** The prompt in the order that a model reads it, tools and reply schema first, and the offsets of its marks. */
function render(body: ScriptedRequest['body'], mark = ''): { text: string; marks: number[] } {
  let text = JSON.stringify([body.tools, body.response_format, body.text, body.output_config]);
  const marks: number[] = [];
  const add = (content: unknown): void => {
    if (typeof content === 'string') text += content;
    else if (Array.isArray(content)) content.forEach(add);
    else if (isRecord(content)) {
      add([content.role, content.text, content.content, content.parts]);
      if (content[mark]) marks.push(text.length);
    }
  };
  add([body.system, body.systemInstruction, body.messages, body.input, body.contents]);
  return { text, marks };
}

function prefixEnds(
  { body }: ScriptedRequest,
  { text, marks }: ReturnType<typeof render>,
  rules: CacheRules,
): number[] {
  if (rules.stepTokens) {
    const step = rules.stepTokens * CHARS_PER_TOKEN;
    return Array.from({ length: Math.floor(text.length / step) }, (_, index) => (index + 1) * step);
  }
  const isImplicit =
    rules.mark === 'prompt_cache_breakpoint' && fieldsOf(body.prompt_cache_options).mode !== 'explicit';
  return isImplicit ? [...marks, text.length] : marks;
}

/** Each model has a cache of its own, which starts empty and does not expire. */
export function billInput(requests: readonly ScriptedRequest[], rules: CacheRules): InputTokens {
  const stored: { model: string; text: string; ends: number[] }[] = [];
  const total = { input: 0, cacheRead: 0, cacheWrite: 0 };
  for (const request of requests) {
    const rendered = render(request.body, rules.mark);
    const { text } = rendered;
    const ends = prefixEnds(request, rendered, rules).filter((end) => end >= rules.leastTokens * CHARS_PER_TOKEN);
    const earlier = stored.filter(({ model }) => model === request.model);
    const isCached = (end: number): boolean =>
      earlier.some((entry) => entry.ends.includes(end) && entry.text.startsWith(text.slice(0, end)));
    const read = ends.findLast(isCached) ?? 0;
    const kept = ends.at(-1) ?? 0;
    stored.push({ model: request.model, text, ends });
    total.cacheRead += read / CHARS_PER_TOKEN;
    total.cacheWrite += (kept - read) / CHARS_PER_TOKEN;
    total.input += (text.length - kept) / CHARS_PER_TOKEN;
  }
  return total;
}
