import { fieldsOf } from '../../../domain/json.ts';
import type { CallRequest } from '../../../domain/leg/call.ts';
import { type Message, type ReplyPart, type ToolCall, textOf } from '../../../domain/leg/message.ts';
import { descriptorOf } from '../../../domain/models/descriptors.ts';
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

function chatMessages(message: Message, request: CallRequest): object[] {
  if (message.role === 'tool') {
    return message.results.map(({ toolCallId, output }) => ({
      role: 'tool',
      tool_call_id: toolCallId,
      content: output,
    }));
  }
  if (message.role !== 'assistant') return [{ role: message.role, content: message.text }];
  const calls = message.parts
    .filter((part) => part.type === 'tool-call')
    .map((call) => ({
      id: call.id,
      type: 'function',
      function: { name: call.name, arguments: JSON.stringify(toolInput(call)) },
      ...(descriptorOf(request.route).quirks.returnsToolExtras && call.providerData?.chat),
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

export function chatHeaders({
  request: { route, legId, role },
  credentials: { apiKey },
}: Call): Record<string, string> {
  const { keyHeaders, quirks } = descriptorOf(route);
  return {
    ...(apiKey && keyHeaders(apiKey)),
    ...(route.gateway === 'local' && { 'x-amicus-leg': legId, 'x-amicus-role': role }),
    ...quirks.extraHeaders,
  };
}

export function chatBody({ request, settings }: Call): object {
  const { route, responseSchema: schema } = request;
  const { quirks } = descriptorOf(route);
  const keepsToSchema = schema && settings.replySchema;
  return {
    model: route.wireModel,
    messages: request.messages.flatMap((message) => chatMessages(message, request)),
    stream: settings.stream,
    ...(settings.stream && settings.streamOptions && { stream_options: { include_usage: true } }),
    [settings.capField]: settings.cap,
    tools: chatTools(request),
    ...(keepsToSchema && { response_format: { type: 'json_schema', json_schema: { name: 'reply', schema } } }),
    ...(settings.thinking && quirks.thinkingFields(settings.thinking)),
    ...quirks.extraFields,
  };
}
