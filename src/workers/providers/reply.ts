import type { Tokens } from '../../domain/documents/spend/usage.ts';
import { parseJson } from '../../domain/json.ts';
import type { CallControls, CallOutcome, Failure, OutputDelta } from '../../domain/leg/call.ts';
import { type ProviderData, type ReplyPart, textOf } from '../../domain/leg/message.ts';
import { MEGABYTE } from '../../domain/units.ts';
import { totalTokens } from '../../domain/usage.ts';
import { CallError } from './failures/call-error.ts';

export type Prose = Extract<ReplyPart, { text: string }>;

export interface Ending {
  kind: 'stop' | 'length' | 'refusal' | 'broken';
  /** The provider's own word for it. */
  reason: string;
}

const MAX_REPLY_BYTES = 20 * MEGABYTE;

function tooLarge(): CallError {
  return new CallError({ class: 'other', message: 'sent a reply over the limit of 20 MB.' });
}

/** What has arrived of one reply, whatever the wire format. */
export class Reply {
  parts: ReplyPart[] = [];
  ending: Ending | undefined;
  billable = false;
  outputBytes = 0;
  tokens: Tokens | null = null;
  reportedCost: number | null = null;
  readonly notices: string[] = [];

  private readonly onOutput: CallControls['onOutput'];
  private readonly startedAt = performance.now();
  private ttftMs: number | null = null;
  private receivedSinceOutput = 0;

  constructor(onOutput: CallControls['onOutput']) {
    this.onOutput = onOutput;
  }

  get hasOutput(): boolean {
    return this.ttftMs !== null;
  }

  /** Framing can be a hundred times the text it carries, so the wire is bounded only between pieces of output. */
  countReceived(chars: number): void {
    this.receivedSinceOutput += chars;
    if (this.receivedSinceOutput > 2 * MAX_REPLY_BYTES) throw tooLarge();
  }

  /** Reports output as progress. `content` is what counts towards the size limit. */
  progress(delta: OutputDelta, content: string = delta.text): void {
    this.outputBytes += Buffer.byteLength(content);
    if (this.outputBytes > MAX_REPLY_BYTES) throw tooLarge();
    this.receivedSinceOutput = 0;
    this.ttftMs ??= Math.round(performance.now() - this.startedAt);
    this.onOutput(delta);
  }

  /** A call that is sent again would otherwise repeat its notices. */
  notice(text: string): void {
    if (!this.notices.includes(text)) this.notices.push(text);
  }

  open(type: Prose['type']): Prose {
    const part: Prose = { type, text: '' };
    this.parts.push(part);
    return part;
  }

  /** Adds to `part`, or else to the last part if that is of the same type. */
  write(type: Prose['type'], text: string, part?: Prose): void {
    if (!text) return;
    this.progress({ kind: type, text });
    const last = this.parts.at(-1);
    (part ?? (last?.type === type ? last : this.open(type))).text += text;
  }

  /** Input that is not JSON stays a string, for the tool to refuse in words that the model can act on. */
  addToolCall(id: string, name: string, json: string, providerData?: ProviderData): void {
    const input = json.trim() ? (parseJson(json) ?? json) : {};
    this.parts.push({ type: 'tool-call', id, name, input, ...(providerData && { providerData }) });
  }

  /** Why a reply whose stream has ended is not an answer. */
  flaw(maxOutputTokens: number): Failure | null {
    if (!this.ending) return { class: 'connection', message: 'closed the stream before the reply was finished.' };
    const { kind, reason } = this.ending;
    if (kind === 'refusal') return { class: 'refusal', message: `refused to answer (${reason}).` };
    if (kind === 'broken') return { class: 'server', message: `broke off the reply (${reason}).` };
    if (/\S/.test(textOf(this.parts)) || this.parts.some(({ type }) => type === 'tool-call')) return null;
    if (kind === 'length') {
      const message = `reached its limit of ${maxOutputTokens} output tokens, reasoning included, with no text.`;
      return { class: 'no-text', message, remedy: 'Lower the thinking level, or raise outputBudget in config.json.' };
    }
    const reasoned = this.parts.some(({ type }) => type === 'reasoning') || this.tokens?.reasoning;
    return {
      class: 'no-text',
      message: reasoned ? 'sent reasoning but no text.' : 'sent an empty reply with no text.',
    };
  }

  outcome(failure: Failure | null): CallOutcome {
    const { billable, tokens, reportedCost, ttftMs, notices } = this;
    // A server that reports no tokens, or none for the output that it sent, did not count.
    const isCounted = tokens && (this.outputBytes > 0 ? tokens.output + tokens.reasoning : totalTokens(tokens)) > 0;
    return {
      parts: this.parts.filter((part) => part.type === 'tool-call' || part.text || part.providerData),
      failure,
      truncated: this.ending?.kind === 'length',
      billable,
      tokens: isCounted ? tokens : null,
      reportedCost,
      ttftMs,
      notices,
    };
  }
}
