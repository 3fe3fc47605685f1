// conversation.jsonl: a session's messages, in lines that people and scripts can read and a resume can send again.

import { join } from 'node:path';
import type { ConversationLine } from '../../domain/documents/runs/metadata.ts';
import { withMessage } from '../../domain/leg/history.ts';
import { type Message, type ReplyPart, textOf, toolCallsOf } from '../../domain/leg/message.ts';
import { appendJsonLines } from '../files/jsonl.ts';
import { CONVERSATION_FILE, readConversationLines } from './results.ts';

function linesOf(message: Message, timestamp: string): ConversationLine[] {
  if (message.role === 'tool') {
    return message.results.map(({ toolCallId: toolUseId, name: toolName, output: content, isError }) => ({
      role: 'tool',
      type: 'tool_result',
      content,
      timestamp,
      toolUseId,
      toolName,
      isError,
    }));
  }
  if (message.role !== 'assistant') return [{ role: message.role, content: message.text, timestamp }];
  const { role, parts } = message;
  const isPlain = parts.every((part) => part.type === 'text' && !part.providerData);
  return [
    { role, content: textOf(parts), timestamp, parts: isPlain ? undefined : parts },
    ...toolCallsOf(parts).map((toolCall) => ({ role, type: 'tool_use' as const, content: '', timestamp, toolCall })),
  ];
}

export function appendMessages(sessionDir: string, messages: readonly Message[]): void {
  const timestamp = new Date().toISOString();
  const lines = messages.flatMap((message) => linesOf(message, timestamp));
  if (lines.length > 0) appendJsonLines(join(sessionDir, CONVERSATION_FILE), lines);
}

/** A `tool_use` line repeats a call that its assistant line holds, unless amicus 4.x wrote it. */
function withToolUse(messages: Message[], { id, name, input }: NonNullable<ConversationLine['toolCall']>): Message[] {
  const last = messages.at(-1);
  const call: ReplyPart = { type: 'tool-call', id, name, input };
  if (last?.role !== 'assistant') return [...messages, { role: 'assistant', parts: [call] }];
  if (toolCallsOf(last.parts).some((known) => known.id === id)) return messages;
  return [...messages.slice(0, -1), { role: 'assistant', parts: [...last.parts, call] }];
}

function withLine(messages: Message[], line: ConversationLine): Message[] {
  const text = typeof line.content === 'string' ? line.content : '';
  if (line.type === 'tool_use') return line.toolCall ? withToolUse(messages, line.toolCall) : messages;
  if (line.type === 'tool_result' || line.role === 'tool') {
    const result = {
      toolCallId: line.toolUseId ?? '',
      name: line.toolName ?? '',
      output: text,
      isError: !!line.isError,
    };
    return withMessage(messages, { role: 'tool', results: [result] });
  }
  if (line.role !== 'assistant') return withMessage(messages, { role: line.role, text });
  return withMessage(messages, { role: 'assistant', parts: line.parts ?? [{ type: 'text', text }] });
}

/** The messages as they were sent. The last may be a step whose tool calls have no results. */
export function readHistory(project: string, id: string): Message[] {
  return readConversationLines(project, id).reduce(withLine, []);
}
