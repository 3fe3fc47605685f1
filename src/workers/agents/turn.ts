import type {
  PromptResponse,
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionUpdate,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk/unstable';
import type { CallRequest } from '../../domain/leg/call.ts';
import { oneLine, shorten } from '../../domain/text/plain.ts';
import { sumTokens } from '../../domain/usage.ts';
import { CallError } from '../providers/failures/call-error.ts';
import type { Ending, Reply } from '../providers/reply.ts';
import { amount } from '../providers/tokens.ts';
import { isPermitted, permissionAnswer } from './permissions.ts';
import type { Workplace } from './workplace.ts';

const ENDINGS: Record<PromptResponse['stopReason'], Ending['kind']> = {
  end_turn: 'stop',
  max_tokens: 'length',
  max_turn_requests: 'length',
  refusal: 'refusal',
  cancelled: 'stop',
};
const WRITING_KINDS = ['edit', 'delete', 'move'];
const MAX_NOTICES = 5;

/** Writes one turn of an agent to a reply, and answers what the agent asks on the way. */
export class Turn {
  /** How many of its requests have been refused so far. */
  refusals = 0;
  private readonly request: CallRequest;
  private readonly place: Workplace;
  private readonly reply: Reply;
  private readonly toolCalls = new Map<string, ToolCallUpdate>();
  private readonly denied = new Set<string>();
  private textWasInterrupted = false;

  constructor(request: CallRequest, place: Workplace, reply: Reply) {
    this.request = request;
    this.place = place;
    this.reply = reply;
  }

  read(update: SessionUpdate): void {
    if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text') {
      this.reply.write('text', (this.textWasInterrupted ? '\n\n' : '') + update.content.text);
      this.textWasInterrupted = false;
    } else if (update.sessionUpdate === 'agent_thought_chunk' && update.content.type === 'text') {
      this.reply.write('reasoning', update.content.text);
    } else if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') {
      this.readToolCall(this.merged(update));
    } else if (update.sessionUpdate === 'usage_update' && update.cost?.currency === 'USD') {
      // Agents report 0 for a model whose price they do not know.
      this.reply.reportedCost = amount(update.cost.amount) || null;
    }
  }

  answer(asked: RequestPermissionRequest): RequestPermissionResponse {
    const call = this.merged(asked.toolCall);
    const permitted = this.request.mode === 'Build' || isPermitted(call, this.place.cwd);
    if (!permitted) {
      this.denied.add(call.toolCallId);
      this.refusals++;
      this.notice(
        `was denied "${this.titleOf(call)}": only Build mode may write, run commands, or read what is private or outside the project.`,
      );
    }
    return permissionAnswer(asked, permitted);
  }

  /** Adds what one prompt used. */
  count({ usage }: PromptResponse): void {
    if (!usage) return;
    const cacheRead = amount(usage.cachedReadTokens);
    const cacheWrite = amount(usage.cachedWriteTokens);
    const input = amount(usage.inputTokens);
    const output = amount(usage.outputTokens);
    const reasoning = amount(usage.thoughtTokens);
    // Codex counts reasoning inside its output, and OpenCode beside it: the total tells which.
    const overlaps = input + output + reasoning + cacheRead + cacheWrite > usage.totalTokens;
    const tokens = { input, output: overlaps ? amount(output - reasoning) : output, reasoning, cacheRead, cacheWrite };
    this.reply.tokens = sumTokens([this.reply.tokens, tokens]);
  }

  finish({ stopReason }: PromptResponse): void {
    if (stopReason === 'cancelled') throw new CallError({ class: 'other', message: 'gave up its turn unfinished.' });
    this.reply.ending = { kind: ENDINGS[stopReason] ?? 'stop', reason: stopReason };
  }

  private titleOf({ title, kind }: ToolCallUpdate): string {
    return shorten(oneLine(this.place.toProjectPaths(title ?? kind ?? 'a tool')), 80);
  }

  /** An update holds only the fields that changed. */
  private merged({ toolCallId, kind, title, status, locations, rawInput }: ToolCallUpdate): ToolCallUpdate {
    const known = this.toolCalls.get(toolCallId);
    const call = {
      toolCallId,
      status,
      kind: kind ?? known?.kind,
      title: title ?? known?.title,
      locations: locations ?? known?.locations,
      rawInput: rawInput ?? known?.rawInput,
    };
    this.toolCalls.set(toolCallId, call);
    return call;
  }

  private readToolCall(call: ToolCallUpdate): void {
    this.reply.progress({ kind: 'tool', text: this.titleOf(call) });
    this.textWasInterrupted = this.reply.parts.some(({ type }) => type === 'text');
    if (this.request.mode === 'Build' || call.status !== 'completed' || this.denied.has(call.toolCallId)) return;
    if (call.kind === 'execute') this.notice(`ran "${this.titleOf(call)}" without asking, in its copy of the project.`);
    if (WRITING_KINDS.includes(call.kind ?? '')) {
      const message = `changed a file without asking ("${this.titleOf(call)}"), and was stopped.`;
      throw new CallError({
        class: 'unasked-write',
        message,
        remedy:
          'It worked in a copy of the project. Set that agent to ask before it edits, and check any path named here that lies outside the copy.',
      });
    }
  }

  private notice(text: string): void {
    if (this.reply.notices.length < MAX_NOTICES) this.reply.notices.push(`${this.request.route.model} ${text}`);
  }
}
