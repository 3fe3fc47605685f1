import { paragraphs } from '../../domain/text/plain.ts';
import { type Answer, type Content, contentText, type Format, type WireEvent } from './format.ts';

interface AnthropicBody {
  system?: Content;
  messages?: { content: string | { type: string; text?: string; content?: Content }[] }[];
  tools?: { name: string }[];
  max_tokens?: number;
}

type Block = [start: object, deltas: object[]];

function blocks({ reasoning, signature, pieces, toolCalls }: Answer): Block[] {
  const thought: Block = [
    { type: 'thinking', thinking: '' },
    [{ type: 'thinking_delta', thinking: reasoning }, ...(signature ? [{ type: 'signature_delta', signature }] : [])],
  ];
  const text: Block = [{ type: 'text', text: '' }, pieces.map((piece) => ({ type: 'text_delta', text: piece }))];
  const calls = toolCalls.map(
    ({ id, name, json }): Block => [
      { type: 'tool_use', id, name, input: {} },
      [{ type: 'input_json_delta', partial_json: json }],
    ],
  );
  return [...(reasoning ? [thought] : []), ...(pieces.length ? [text] : []), ...calls];
}

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  429: 'rate_limit_error',
  503: 'overloaded_error',
  529: 'overloaded_error',
};

export const anthropic: Format = {
  read({ system, messages = [], tools = [], max_tokens }: AnthropicBody) {
    const allBlocks = messages.flatMap(({ content }) => (typeof content === 'string' ? [] : content));
    return {
      prompt: paragraphs(...[system, ...messages.map(({ content }) => content)].map(contentText)),
      toolResults: allBlocks.filter(({ type }) => type === 'tool_result').map(({ content }) => contentText(content)),
      tools: tools.map(({ name }) => name),
      maxOutputTokens: max_tokens,
    };
  },
  output(answer) {
    // This format cannot leave usage out, so a reply without any counts nothing.
    const usage = {
      input_tokens: answer.tokens?.input ?? 0,
      cache_read_input_tokens: answer.tokens?.cacheRead,
      cache_creation_input_tokens: answer.tokens?.cacheWrite,
    };
    return [
      { type: 'message_start', message: { id: 'msg_scripted', role: 'assistant', model: answer.model, usage } },
      ...blocks(answer).flatMap(([start, deltas], index): WireEvent[] => [
        { type: 'content_block_start', index, content_block: start },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
    ];
  },
  ending({ finish, toolCalls, tokens }) {
    const reasons = { stop: toolCalls.length ? 'tool_use' : 'end_turn', length: 'max_tokens', refusal: 'refusal' };
    const usage = { output_tokens: tokens ? tokens.output + tokens.reasoning : 0 };
    return [{ type: 'message_delta', delta: { stop_reason: reasons[finish] }, usage }, { type: 'message_stop' }];
  },
  error: (status, message) => ({ type: 'error', error: { type: ERROR_TYPES[status] ?? 'api_error', message } }),
};
