import { fieldsOf } from '../../../domain/json.ts';
import type { CallRequest } from '../../../domain/leg/call.ts';
import { type Message, type ReplyPart, type ToolCall, textOf } from '../../../domain/leg/message.ts';
import { descriptorOf } from '../../../domain/models/descriptors.ts';
import { breakpointOptions, cacheKey, type TextBlock, textBlocks, turnMark } from '../cache.ts';
import type { Call } from '../call.ts';

/** Every provider wants an object back, even where the model sent something else. */
export function toolInput({ input }: ToolCall): object {
  return fieldsOf(input);
}

export function reasoningOf(parts: readonly ReplyPart[]): string {
  return parts.map((part) => (part.type === 'reasoning' ? part.text : '')).join('');
}

/** The earlier reasoning that a provider needs back to go on with a tool loop. */
function earlierReasoning(parts: ReplyPart[], { route, tools }: CallRequest): object {
  const form = descriptorOf(route).quirks.earlierReasoning;
  if (form === 'details') return parts.find((part) => part.providerData?.openrouter)?.providerData?.openrouter ?? {};
  const reasoning = reasoningOf(parts);
  const wanted = form === 'always' || (form === 'if-any' && reasoning);
  return wanted && tools?.length ? { reasoning_content: reasoning } : {};
}

const MARK_VALUES = { cache_control: { type: 'ephemeral' }, prompt_cache_breakpoint: { mode: 'explicit' } };

/** A plain string unless there is a mark, since some servers take nothing else. */
function chatContent(blocks: TextBlock[]): string | object[] {
  if (!blocks.some(({ text, mark }) => text && mark)) return blocks.map(({ text }) => text).join('');
  return blocks.map(({ text, mark }) => ({ type: 'text', text, ...(mark && { [mark]: MARK_VALUES[mark] }) }));
}

function chatMessages(message: Message, index: number, call: Call): object[] {
  const { request } = call;
  if (message.role === 'tool') {
    return message.results.map(({ toolCallId, output }, position, all) => ({
      role: 'tool',
      tool_call_id: toolCallId,
      content: chatContent([{ text: output, mark: position === all.length - 1 ? turnMark(call, index) : undefined }]),
    }));
  }
  if (message.role === 'system') return [{ role: 'system', content: message.text }];
  if (message.role === 'user') return [{ role: 'user', content: chatContent(textBlocks(call, index, message.text)) }];
  const calls = message.parts
    .filter((part) => part.type === 'tool-call')
    .map((part) => ({
      id: part.id,
      type: 'function',
      function: { name: part.name, arguments: JSON.stringify(toolInput(part)) },
      ...(descriptorOf(request.route).quirks.returnsToolExtras && part.providerData?.chat),
    }));
  const content = textOf(message.parts);
  return [
    {
      role: 'assistant',
      content,
      ...(calls.length > 0 && { tool_calls: calls }),
      ...earlierReasoning(message.parts, request),
    },
  ];
}

export function chatTools({ tools }: CallRequest): object[] | undefined {
  if (!tools?.length) return undefined;
  return tools.map(({ name, description, inputSchema }) => ({
    type: 'function',
    function: { name, description, parameters: inputSchema },
  }));
}

/** The cache key under `name`, if the provider has a place for one. */
function cacheKeyAs(name: string | undefined, call: Call): Record<string, string> {
  const key = name && cacheKey(call);
  return name && key ? { [name]: key } : {};
}

export function chatHeaders(call: Call): Record<string, string> {
  const { route, legId, role } = call.request;
  const { apiKey } = call.credentials;
  const { keyHeaders, quirks } = descriptorOf(route);
  return {
    ...(apiKey && keyHeaders(apiKey)),
    ...(route.gateway === 'local' && { 'x-amicus-leg': legId, 'x-amicus-role': role }),
    ...cacheKeyAs(quirks.cacheKeyHeader, call),
    ...quirks.extraHeaders,
  };
}

export function chatBody(call: Call): object {
  const { request, settings } = call;
  const { route, responseSchema: schema } = request;
  const { quirks } = descriptorOf(route);
  const keepsToSchema = schema && settings.replySchema;
  return {
    model: route.wireModel,
    messages: request.messages.flatMap((message, index) => chatMessages(message, index, call)),
    stream: settings.stream,
    ...(settings.stream && settings.streamOptions && { stream_options: { include_usage: true } }),
    [settings.capField]: settings.cap,
    tools: chatTools(request),
    ...(keepsToSchema && { response_format: { type: 'json_schema', json_schema: { name: 'reply', schema } } }),
    ...(settings.thinking && quirks.thinkingFields(settings.thinking)),
    prompt_cache_options: breakpointOptions(call),
    ...cacheKeyAs(quirks.cacheKeyField, call),
    ...quirks.extraFields,
  };
}
