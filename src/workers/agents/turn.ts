import type {
  PromptResponse,
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionUpdate,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk/unstable';
import type { CallRequest } from '../../domain/leg/call.ts';
import { oneLine, shorten } from '../../domain/text/plain.ts';
import { CallError } from '../providers/failures/call-error.ts';
import type { Ending, Reply } from '../providers/reply.ts';
import { amount } from '../providers/tokens.ts';
import { isPermitted, permissionAnswer } from './restraints.ts';

const ENDINGS: Record<PromptResponse['stopReason'], Ending['kind']> = {
  end_turn: 'stop',
  max_tokens: 'length',
  max_turn_requests: 'length',
  refusal: 'refusal',
  cancelled: 'stop',
};
const WRITING_KINDS = ['edit', 'delete', 'move'];
const MAX_NOTICES = 5;

function titleOf({ title, kind }: ToolCallUpdate): string {
  return shorten(oneLine(title ?? kind ?? 'a tool'), 80);
}

/** Writes one turn of an agent to a reply, and answers what the agent asks on the way. */
export class Turn {
  private readonly request: CallRequest;
  private readonly reply: Reply;
  private readonly toolCalls = new Map<string, ToolCallUpdate>();
  private readonly denied = new Set<string>();
  private textWasInterrupted = false;

  constructor(request: CallRequest, reply: Reply) {
    this.request = request;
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
    const permitted = isPermitted(call, this.request);
    if (!permitted) {
      this.denied.add(call.toolCallId);
      this.notice(
        `was denied "${titleOf(call)}": only Build mode may write, run commands, or read what is private or outside the project.`,
      );
    }
    return permissionAnswer(asked, permitted);
  }

  finish({ stopReason, usage }: PromptResponse): void {
    if (usage) {
      const cacheRead = amount(usage.cachedReadTokens);
      const cacheWrite = amount(usage.cachedWriteTokens);
      const input = amount(usage.inputTokens);
      const output = amount(usage.outputTokens);
      const reasoning = amount(usage.thoughtTokens);
      // Codex counts reasoning inside its output, and OpenCode beside it: the total tells which.
      const overlaps = input + output + reasoning + cacheRead + cacheWrite > usage.totalTokens;
      this.reply.tokens = {
        input,
        output: overlaps ? amount(output - reasoning) : output,
        reasoning,
        cacheRead,
        cacheWrite,
      };
    }
    if (stopReason === 'cancelled') throw new CallError({ class: 'other', message: 'gave up its turn unfinished.' });
    this.reply.ending = { kind: ENDINGS[stopReason] ?? 'stop', reason: stopReason };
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
    this.reply.progress({ kind: 'tool', text: titleOf(call) });
    this.textWasInterrupted = this.reply.parts.some(({ type }) => type === 'text');
    if (this.request.mode === 'Build' || call.status !== 'completed' || this.denied.has(call.toolCallId)) return;
    if (call.kind === 'execute') this.notice(`ran "${titleOf(call)}" without asking, as its own settings allow.`);
    if (WRITING_KINDS.includes(call.kind ?? '')) {
      const message = `changed a file without asking ("${titleOf(call)}"), and was stopped.`;
      throw new CallError({
        class: 'other',
        message,
        remedy: 'Check your files, and set that agent to ask before it edits.',
      });
    }
  }

  private notice(text: string): void {
    if (this.reply.notices.length < MAX_NOTICES) this.reply.notices.push(`${this.request.route.model} ${text}`);
  }
}
