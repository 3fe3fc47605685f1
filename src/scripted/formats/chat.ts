import { paragraphs } from '../../domain/text/plain.ts';
import { type Answer, type Content, contentText, type Format, promptTokens, type WireEvent } from './format.ts';

interface ChatBody {
  messages?: { role: string; content?: Content }[];
  tools?: { function: { name: string } }[];
  max_tokens?: number;
  max_completion_tokens?: number;
}

function chunk({ model }: Answer, choices: object[], extra?: object): WireEvent {
  return { id: 'scripted', object: 'chat.completion.chunk', created: 0, model, choices, ...extra };
}

function usage({ tokens, cost, upstreamCost }: Answer): object | null {
  if (!tokens) return null;
  return {
    prompt_tokens: promptTokens(tokens),
    completion_tokens: tokens.output + tokens.reasoning,
    total_tokens: promptTokens(tokens) + tokens.output + tokens.reasoning,
    prompt_tokens_details: { cached_tokens: tokens.cacheRead, cache_write_tokens: tokens.cacheWrite },
    completion_tokens_details: { reasoning_tokens: tokens.reasoning },
    cost,
    ...(upstreamCost !== undefined && { is_byok: true, cost_details: { upstream_inference_cost: upstreamCost } }),
  };
}

function chatFormat(reasoningDelta: (answer: Answer) => object): Format {
  return {
    read({ messages = [], tools = [], max_tokens, max_completion_tokens }: ChatBody) {
      return {
        prompt: paragraphs(
          ...messages.filter(({ role }) => role !== 'tool').map(({ content }) => contentText(content)),
        ),
        toolResults: messages.filter(({ role }) => role === 'tool').map(({ content }) => contentText(content)),
        tools: tools.map((tool) => tool.function.name),
        maxOutputTokens: max_completion_tokens ?? max_tokens,
      };
    },
    output(answer) {
      const deltas = [
        { role: 'assistant', content: '' },
        ...(answer.reasoning ? [reasoningDelta(answer)] : []),
        ...answer.pieces.map((content) => ({ content })),
        ...answer.toolCalls.flatMap(({ id, name, json }, index) => [
          { tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] },
          { tool_calls: [{ index, function: { arguments: json } }] },
        ]),
      ];
      return deltas.map((delta) => chunk(answer, [{ index: 0, delta, finish_reason: null }]));
    },
    ending(answer) {
      const reasons = {
        stop: answer.toolCalls.length ? 'tool_calls' : 'stop',
        length: 'length',
        refusal: 'content_filter',
      };
      return [
        chunk(answer, [{ index: 0, delta: {}, finish_reason: reasons[answer.finish] }]),
        ...(answer.tokens ? [chunk(answer, [], { usage: usage(answer) })] : []),
        '[DONE]',
      ];
    },
    error: (code, message) => ({ error: { code, message } }),
  };
}

export const chat: Format = chatFormat(({ reasoning }) => ({ reasoning_content: reasoning }));

export const openrouter: Format = chatFormat(({ reasoning, signature }) => ({
  reasoning,
  reasoning_details: [{ type: 'reasoning.text', text: reasoning, signature, format: 'anthropic-claude-v1', index: 0 }],
}));
