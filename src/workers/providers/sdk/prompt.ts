import type { LanguageModelV3Message, SharedV3ProviderOptions } from '@ai-sdk/provider';
import type { Message, ReplyPart } from '../../../domain/leg/message.ts';
import type { CacheMark } from '../../../domain/models/descriptors.ts';
import { textBlocks, turnMark } from '../cache.ts';
import type { Call } from '../call.ts';
import { toolInput } from '../chat/request.ts';

type AssistantPart = Extract<LanguageModelV3Message, { role: 'assistant' }>['content'][number];

/** Reasoning goes back only to the provider that signed it, and no provider takes empty text. */
function assistantParts(part: ReplyPart, provider: string): AssistantPart[] {
  const providerOptions = part.providerData as SharedV3ProviderOptions | undefined;
  if (part.type === 'tool-call') {
    return [{ type: 'tool-call', toolCallId: part.id, toolName: part.name, input: toolInput(part), providerOptions }];
  }
  const wanted = part.type === 'text' ? /\S/.test(part.text) : providerOptions?.[provider];
  return wanted ? [{ type: part.type, text: part.text, providerOptions }] : [];
}

const MARK_OPTIONS: Record<CacheMark, SharedV3ProviderOptions> = {
  cache_control: { anthropic: { cacheControl: { type: 'ephemeral' } } },
  prompt_cache_breakpoint: { openai: { promptCacheBreakpoint: { mode: 'explicit' } } },
};

function markOptions(mark: CacheMark | undefined): SharedV3ProviderOptions | undefined {
  return mark && MARK_OPTIONS[mark];
}

export function sdkMessage(message: Message, index: number, call: Call): LanguageModelV3Message {
  const { provider } = call.request.route;
  switch (message.role) {
    case 'system':
      return { role: 'system', content: message.text };
    case 'user':
      return {
        role: 'user',
        content: textBlocks(call, index, message.text).map(({ text, mark }) => ({
          type: 'text',
          text,
          providerOptions: markOptions(mark),
        })),
      };
    case 'assistant':
      return { role: 'assistant', content: message.parts.flatMap((part) => assistantParts(part, provider)) };
    case 'tool':
      return {
        role: 'tool',
        providerOptions: markOptions(turnMark(call, index)),
        content: message.results.map(({ toolCallId, name, output, isError }) => ({
          type: 'tool-result',
          toolCallId,
          toolName: name,
          output: { type: isError ? 'error-text' : 'text', value: output },
        })),
      };
  }
}
