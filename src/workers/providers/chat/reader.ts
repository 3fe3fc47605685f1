import { fieldsOf, isRecord } from '../../../domain/json.ts';
import { ProviderError } from '../failures/provider-error.ts';
import type { Ending, Reply } from '../reply.ts';
import { ThinkTags } from './think-tags.ts';
import { type ChatUsage, chatCost, chatTokens } from './usage.ts';

export interface ToolCallDelta {
  index?: number;
  id?: string;
  function?: { name?: string; arguments?: unknown };
  extra_content?: unknown;
}

/** OpenRouter's record of reasoning, with the signatures that Anthropic and Google want back. */
interface ReasoningDetail {
  type?: string;
  index?: number;
  text?: string;
  summary?: string;
  signature?: string;
}

interface Delta {
  content?: unknown;
  refusal?: unknown;
  reasoning?: unknown;
  reasoning_content?: unknown;
  reasoning_text?: unknown;
  thinking?: unknown;
  thinking_blocks?: unknown;
  reasoning_details?: ReasoningDetail[] | null;
  tool_calls?: ToolCallDelta[] | null;
}

/** One event of a stream, or a whole completion from a server that does not stream. */
export interface ChatChunk {
  error?: unknown;
  choices?: { delta?: Delta; message?: Delta; finish_reason?: string | null; error?: unknown }[] | null;
  usage?: ChatUsage | null;
  x_groq?: { usage?: ChatUsage | null } | null;
}

const ENDINGS = new Map<string, Ending['kind']>([
  ['length', 'length'],
  ['model_length', 'length'],
  ['max_tokens', 'length'],
  ['content_filter', 'refusal'],
  ['error', 'broken'],
  ['abort', 'broken'],
  ['insufficient_system_resource', 'broken'],
]);

function isReasoningBlock(block: unknown): boolean {
  const { type, thought } = fieldsOf(block);
  return thought === true || /think|thought|reasoning/.test(String(type));
}

/** Reasoning comes as a string, or as blocks that hold strings or further blocks. */
function reasoningIn(value: unknown): string {
  if (Array.isArray(value)) return value.map(reasoningIn).join('');
  if (!isRecord(value)) return typeof value === 'string' ? value : '';
  return reasoningIn(value.thinking ?? value.reasoning ?? value.text ?? value.summary ?? value.content);
}

function textIn(value: unknown): string {
  if (Array.isArray(value)) {
    return value
      .map((block) => (block?.type === 'text' && !isReasoningBlock(block) ? textIn(block.text) : ''))
      .join('');
  }
  return typeof value === 'string' ? value : '';
}

/** Builds a reply from Chat Completions chunks. */
export class ChatReader {
  private readonly reply: Reply;
  private readonly capTokens: number;
  private readonly content: ThinkTags;
  private readonly calls: { index?: number; id?: string; name: string; json: string; extra?: unknown }[] = [];
  private readonly details: ReasoningDetail[] = [];
  private refusal = '';
  private usage: ChatUsage | undefined;

  constructor(reply: Reply, capTokens: number) {
    this.reply = reply;
    this.capTokens = capTokens;
    this.content = new ThinkTags(reply);
  }

  /** Whether the server has counted all the output so far. */
  get hasUsage(): boolean {
    return this.usage !== undefined;
  }

  read({ error, choices, usage, x_groq }: ChatChunk): void {
    const { reply } = this;
    const choice = choices?.[0];
    const delta = choice?.delta ?? choice?.message;
    const bytesBefore = reply.outputBytes;
    if (delta) this.readDelta(delta);
    // Some servers count as they go. Such a count is the call's only if the reply ends with no more output.
    this.usage = usage ?? x_groq?.usage ?? (reply.outputBytes > bytesBefore ? undefined : this.usage);
    const failure = error || choice?.error;
    const reason = choice?.finish_reason;
    if (reason && !failure) reply.ending = { kind: ENDINGS.get(reason) ?? 'stop', reason };
    if (failure || reply.ending) this.keepUsage();
    if (failure) throw new ProviderError(failure);
  }

  /** For a reply that is known to have ended. With no finish reason, only the count shows that the cap cut it. */
  finish(): void {
    const { reply } = this;
    this.keepUsage();
    const isCut = reply.tokens && reply.tokens.output + reply.tokens.reasoning >= this.capTokens;
    reply.ending ??= isCut ? { kind: 'length', reason: 'length' } : { kind: 'stop', reason: 'stop' };
  }

  /** `idPrefix` names the tool calls that a server sent without an id. */
  end(idPrefix: string): void {
    const { reply, details } = this;
    this.content.end();
    if (this.refusal) reply.ending = { kind: 'refusal', reason: this.refusal };
    if (details.length > 0) reply.open('reasoning').providerData = { openrouter: { reasoning_details: details } };
    for (const [index, { id, name, json, extra }] of this.calls.entries()) {
      reply.addToolCall(
        id || `${idPrefix}${index}`,
        name,
        json,
        extra ? { chat: { extra_content: extra } } : undefined,
      );
    }
  }

  private keepUsage(): void {
    if (!this.usage) return;
    this.reply.tokens = chatTokens(this.usage);
    this.reply.reportedCost = chatCost(this.usage);
  }

  private readDelta(delta: Delta): void {
    const details = delta.reasoning_details ?? [];
    const blocks = Array.isArray(delta.content) ? delta.content.filter(isReasoningBlock) : [];
    const fields = [
      delta.reasoning_content,
      delta.reasoning,
      delta.reasoning_text,
      delta.thinking,
      delta.thinking_blocks,
      blocks,
    ];
    const reasoning = fields.map(reasoningIn).find(Boolean);
    this.reply.write('reasoning', reasoning || details.map(({ text, summary }) => text ?? summary ?? '').join(''));
    for (const detail of details) this.readDetail(detail);
    // A block that hides its reasoning still shows that the model is at work.
    if (blocks.length > 0 && !reasoning) this.reply.progress({ kind: 'reasoning', text: '' });
    const text = textIn(delta.content);
    if (text) this.content.write(text);
    this.refusal += textIn(delta.refusal);
    for (const call of delta.tool_calls ?? []) this.readToolCall(call);
  }

  /** A block's text comes in pieces, and its signature with the last. */
  private readDetail(detail: ReasoningDetail): void {
    const last = this.details.at(-1);
    const field =
      detail.type === 'reasoning.text' ? 'text' : detail.type === 'reasoning.summary' ? 'summary' : undefined;
    if (field && last && last.type === detail.type && last.index === detail.index) {
      last[field] = (last[field] ?? '') + (detail[field] ?? '');
      if (detail.signature) last.signature = detail.signature;
    } else {
      this.details.push(detail);
    }
  }

  /** Some servers leave out the index, or give every call the index 0; a new id or name then starts a new call. */
  private readToolCall({ index, id, extra_content, function: { name, arguments: input } = {} }: ToolCallDelta): void {
    let call = this.calls.findLast((known) => index === undefined || known.index === index);
    if (!call || (id && call.id ? id !== call.id && name : index === undefined && name)) {
      call = { index, id, name: '', json: '' };
      this.calls.push(call);
    }
    const json = typeof input === 'object' && input !== null ? JSON.stringify(input) : textIn(input);
    call.name ||= name ?? '';
    call.json += json;
    call.extra ??= extra_content;
    this.reply.progress({ kind: 'tool', text: call.name }, json);
  }
}
