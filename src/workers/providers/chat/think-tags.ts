import { textOf } from '../../../domain/leg/message.ts';
import type { Reply } from '../reply.ts';

type Tags = readonly [open: string, close: string];

/** These come from chat templates, which may put the opening tag in the prompt. */
const TEMPLATE_TAGS: readonly Tags[] = [
  ['<think>', '</think>'],
  ['[THINK]', '[/THINK]'],
  ['◁think▷', '◁/think▷'],
  ['<seed:think>', '</seed:think>'],
  ['<mm:think>', '</mm:think>'],
  ['<|START_THINKING|>', '<|END_THINKING|>'],
  ['<|begin_of_thought|>', '<|end_of_thought|>'],
  ['<|channel>thought', '<channel|>'],
  ['<|channel|>analysis<|message|>', '<|channel|>final<|message|>'],
];
/** These are ordinary words too, so they count only at the start of a reply. */
const TAGS: readonly Tags[] = [
  ...TEMPLATE_TAGS,
  ...['thinking', 'thought', 'reasoning'].map((word): Tags => [`<${word}>`, `</${word}>`]),
];

/** A reply that reviews code can quote the tag. Then it follows a quote mark, or stands in a string or a code block. */
function isQuoted(before: string, open: string): boolean {
  const line = before.slice(before.lastIndexOf('\n') + 1);
  const isOpen = (text: string, mark: string): boolean => text.split(mark).length % 2 === 0;
  return before.includes(open) || line.endsWith("'") || isOpen(before, '```') || isOpen(line, '`') || isOpen(line, '"');
}

/** How many characters at the end of `text` could be the start of `tag`. */
function partialTagLength(text: string, tag: string): number {
  let length = Math.min(text.length, tag.length - 1);
  while (length > 0 && !text.endsWith(tag.slice(0, length))) length--;
  return length;
}

/** Writes a model's content to a reply, keeping what it thinks between tags out of the answer. */
export class ThinkTags {
  private readonly reply: Reply;
  private isAnswering = false;
  /** While the model thinks, the tag that will end it. */
  private close: string | undefined;
  /** Text that may turn out to be the start of a tag. */
  private held = '';

  constructor(reply: Reply) {
    this.reply = reply;
  }

  write(content: string): void {
    let rest = this.held + content;
    this.held = '';
    while (rest && !this.isAnswering)
      rest = this.close ? this.readThought(rest, this.close) : this.readStart(rest.trimStart());
    this.reply.write('text', rest);
  }

  /** With the opening tag in the prompt, only the closing one shows where thinking ended. */
  end(): void {
    const { reply } = this;
    reply.write(this.close ? 'reasoning' : 'text', this.held);
    if (reply.parts.some(({ type }) => type === 'reasoning')) return;
    const text = textOf(reply.parts);
    for (const [open, close] of TEMPLATE_TAGS) {
      const at = text.indexOf(close);
      if (at === -1 || isQuoted(text.slice(0, at), open)) continue;
      reply.parts = [
        { type: 'reasoning', text: text.slice(0, at) },
        { type: 'text', text: text.slice(at + close.length).trimStart() },
        ...reply.parts.filter(({ type }) => type !== 'text'),
      ];
      return;
    }
  }

  /** This and `readThought` return the text that is left to read. */
  private readStart(text: string): string {
    const [open, close] = TAGS.find(([tag]) => text.startsWith(tag)) ?? [];
    this.close = close;
    if (open) return text.slice(open.length);
    this.isAnswering = !TAGS.some(([tag]) => tag.startsWith(text));
    if (this.isAnswering) return text;
    this.held = text;
    return '';
  }

  private readThought(text: string, close: string): string {
    const at = text.indexOf(close);
    const end = at === -1 ? text.length - partialTagLength(text, close) : at;
    this.reply.write('reasoning', text.slice(0, end));
    if (at === -1) {
      this.held = text.slice(end);
      return '';
    }
    this.close = undefined;
    return text.slice(at + close.length);
  }
}
