import type { SessionMetadata } from '../../domain/documents/runs/metadata.ts';
import { THINKING_LEVELS, type Thinking } from '../../domain/leg/call.ts';
import { unansweredToolCalls } from '../../domain/leg/history.ts';
import type { Message } from '../../domain/leg/message.ts';
import { AGENT_MODES, type AgentMode } from '../../domain/leg/tools.ts';
import { type Opening, openingMessages, resumePrompt } from '../../domain/prompts/session.ts';
import { matchChoice } from '../../domain/text/choice.ts';

const INTERRUPTED =
  'The session stopped before this call had a result, and the call was not run again. ' +
  'It may have run in full, in part or not at all: check before you repeat it.';

/** An agent that this version does not know gets the fewest rights. */
export function inheritedSettings({ agent, thinking }: SessionMetadata): { mode: AgentMode; thinking?: Thinking } {
  return {
    mode: matchChoice<AgentMode>([...AGENT_MODES, 'Answer'], agent) ?? 'Plan',
    thinking: THINKING_LEVELS.find((level) => level === thinking),
  };
}

/** What a history needs so that every provider takes it, and the model knows how to go on. */
export function resumingMessages(
  earlier: SessionMetadata,
  history: readonly Message[],
  setting: Omit<Opening, 'prompt' | 'context'>,
): Message[] {
  if (history.length === 0) return openingMessages({ ...setting, prompt: earlier.briefing, context: '' });
  const results = unansweredToolCalls(history).map(({ id, name }) => ({
    toolCallId: id,
    name,
    output: INTERRUPTED,
    isError: true,
  }));
  const messages: Message[] = results.length > 0 ? [{ role: 'tool', results }] : [];
  // Cut short and resumed as it was, a headless session needs no word more: an answer that it has is not bought again.
  const asItWas = earlier.mode === 'headless' && inheritedSettings(earlier).mode === setting.mode;
  if (setting.interactive || (asItWas && earlier.status !== 'complete')) return messages;
  return [...messages, { role: 'user', text: resumePrompt(setting.mode, setting.summaryLength) }];
}
