import { asksToFold } from '../domain/leg/history.ts';
import { type Message, textOf, toolCallsOf, toolSubject } from '../domain/leg/message.ts';
import { toolOutcome } from '../domain/leg/tool-outcome.ts';
import { shorten } from '../domain/text/plain.ts';

const MAX_TOOL_CHARS = 8000;
const MAX_SUBJECT_CHARS = 200;

export interface ToolEntry {
  kind: 'tool';
  name: string;
  /** The path, pattern or command that it works on. */
  subject: string;
  input: string;
  /** Absent until the tool has answered. */
  result?: { output: string; isError: boolean; outcome: string };
}

export type Entry = { kind: 'user' | 'assistant'; text: string } | ToolEntry;

/** A conversation as the window shows it: each tool call with its result, and no system prompt or reasoning. */
export function transcriptOf(messages: readonly Message[]): Entry[] {
  const entries: Entry[] = [];
  // Some providers number their calls afresh in each reply, so a result belongs to the latest call with its id.
  const calls = new Map<string, ToolEntry>();
  for (const message of messages) {
    if (message.role === 'user' && !asksToFold(message)) entries.push({ kind: 'user', text: message.text });
    if (message.role === 'assistant') {
      const text = textOf(message.parts);
      if (text.trim()) entries.push({ kind: 'assistant', text });
      for (const call of toolCallsOf(message.parts)) {
        const input = shorten(JSON.stringify(call.input, null, 2) ?? '', MAX_TOOL_CHARS);
        const subject = shorten(toolSubject(call) ?? '', MAX_SUBJECT_CHARS);
        const entry: ToolEntry = { kind: 'tool', name: call.name, subject, input };
        calls.set(call.id, entry);
        entries.push(entry);
      }
    }
    for (const result of message.role === 'tool' ? message.results : []) {
      const { toolCallId, output, isError } = result;
      const call = calls.get(toolCallId);
      if (call) call.result = { output: shorten(output, MAX_TOOL_CHARS), isError, outcome: toolOutcome(result) };
    }
  }
  return entries;
}
