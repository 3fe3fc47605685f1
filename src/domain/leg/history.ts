import { type Message, type ToolCall, toolCallsOf } from './message.ts';

export const FOLD_OPENING = 'The session is ending. Call no tool.';

export function asksToFold(message: Message | undefined): boolean {
  return message?.role === 'user' && message.text.startsWith(FOLD_OPENING);
}

/**
 * Providers want the results of one step in one message, so a tool message joins the one before it. A request to fold
 * that got no answer gives way to the next message, since the session has not ended after all.
 */
export function withMessage(messages: readonly Message[], message: Message): Message[] {
  const last = messages.at(-1);
  if (message.role === 'user' && asksToFold(last)) return [...messages.slice(0, -1), message];
  if (message.role !== 'tool' || last?.role !== 'tool') return [...messages, message];
  return [...messages.slice(0, -1), { role: 'tool', results: [...last.results, ...message.results] }];
}

/** The calls of the latest step that have no result yet. */
export function unansweredToolCalls(messages: readonly Message[]): ToolCall[] {
  const last = messages.at(-1);
  const step = last?.role === 'tool' ? messages.at(-2) : last;
  if (step?.role !== 'assistant') return [];
  // By count, because some local models give every call the same id.
  return toolCallsOf(step.parts).slice(last?.role === 'tool' ? last.results.length : 0);
}

/** Every string that the messages send to a model. */
export function textsOf(messages: readonly Message[]): string[] {
  return messages.flatMap((message) => {
    if (message.role === 'tool') return message.results.map((result) => result.output);
    if (message.role !== 'assistant') return message.text;
    return message.parts.map((part) => (part.type === 'tool-call' ? JSON.stringify(part) : part.text));
  });
}

export function charsOf(messages: readonly Message[]): number {
  return textsOf(messages).reduce((sum, text) => sum + text.length, 0);
}
