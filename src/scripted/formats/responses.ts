import { paragraphs } from '../../domain/text/plain.ts';
import { type Answer, type Content, contentText, type Format, promptTokens, type WireEvent } from './format.ts';

interface ResponsesBody {
  instructions?: string;
  input?: { type?: string; content?: Content; output?: Content }[];
  tools?: { name: string }[];
  max_output_tokens?: number;
}

type Item = [item: { id: string } & Record<string, unknown>, deltas: object[]];

function items({ reasoning, signature, pieces, toolCalls }: Answer): Item[] {
  const thought: Item = [
    { type: 'reasoning', id: 'rs_scripted', encrypted_content: signature },
    [{ type: 'response.reasoning_summary_text.delta', summary_index: 0, delta: reasoning }],
  ];
  const message: Item = [
    { type: 'message', id: 'msg_scripted' },
    pieces.map((delta) => ({ type: 'response.output_text.delta', delta })),
  ];
  const calls = toolCalls.map(
    ({ id, name, json }): Item => [
      { type: 'function_call', id: `fc_${id}`, call_id: id, name, arguments: json, status: 'completed' },
      [{ type: 'response.function_call_arguments.delta', delta: json }],
    ],
  );
  return [...(reasoning ? [thought] : []), ...(pieces.length ? [message] : []), ...calls];
}

const ERROR_CODES: Record<number, string> = { 429: 'rate_limit_exceeded', 503: 'server_is_overloaded' };

export const responses: Format = {
  read({ instructions, input = [], tools = [], max_output_tokens }: ResponsesBody) {
    return {
      prompt: paragraphs(instructions, ...input.map(({ content }) => contentText(content))),
      toolResults: input.filter(({ type }) => type === 'function_call_output').map(({ output }) => contentText(output)),
      tools: tools.map(({ name }) => name),
      maxOutputTokens: max_output_tokens,
    };
  },
  output: (answer) => [
    { type: 'response.created', response: { id: 'resp_scripted', created_at: 0, model: answer.model } },
    ...items(answer).flatMap(([item, deltas], output_index): WireEvent[] => [
      { type: 'response.output_item.added', output_index, item },
      ...deltas.map((delta) => ({ ...delta, output_index, item_id: item.id })),
      { type: 'response.output_item.done', output_index, item },
    ]),
  ],
  ending({ finish, tokens }) {
    const usage = tokens && {
      input_tokens: promptTokens(tokens),
      input_tokens_details: { cached_tokens: tokens.cacheRead, cache_write_tokens: tokens.cacheWrite },
      output_tokens: tokens.output + tokens.reasoning,
      output_tokens_details: { reasoning_tokens: tokens.reasoning },
    };
    if (finish === 'stop') return [{ type: 'response.completed', response: { usage } }];
    const reason = finish === 'length' ? 'max_output_tokens' : 'content_filter';
    return [{ type: 'response.incomplete', response: { usage, incomplete_details: { reason } } }];
  },
  error: (status, message) => ({
    type: 'error',
    sequence_number: 0,
    error: { type: 'error', code: ERROR_CODES[status] ?? 'scripted', message },
  }),
};
