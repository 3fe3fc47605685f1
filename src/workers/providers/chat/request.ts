import { fieldsOf } from '../../../domain/json.ts';
import type { CallRequest, Thinking } from '../../../domain/leg/call.ts';
import { type Message, type ReplyPart, type ToolCall, textOf, toolCallsOf } from '../../../domain/leg/message.ts';
import type { Route } from '../../../domain/route.ts';
import { type Call, THREE_EFFORTS } from '../call.ts';

/** Every provider wants an object back, even where the model sent something else. */
export function toolInput({ input }: ToolCall): object {
  return fieldsOf(input);
}

export function reasoningOf(parts: readonly ReplyPart[]): string {
  return parts.map((part) => (part.type === 'reasoning' ? part.text : '')).join('');
}

/** The earlier reasoning that a provider needs back to go on with a tool loop. */
function earlierReasoning(parts: ReplyPart[], { route, tools }: CallRequest): object {
  if (route.provider === 'openrouter') {
    return parts.find((part) => part.providerData?.openrouter)?.providerData?.openrouter ?? {};
  }
  const reasoning = reasoningOf(parts);
  const wanted = route.provider === 'deepseek' || (route.gateway === 'local' && reasoning);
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
  const calls = toolCallsOf(message.parts).map((call) => ({
    id: call.id,
    type: 'function',
    function: { name: call.name, arguments: JSON.stringify(toolInput(call)) },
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

function thinkingFields(thinking: Thinking, { provider, flavor }: Route): object {
  if (provider === 'openrouter') return { reasoning: { effort: thinking } };
  if (provider === 'openai') return { reasoning_effort: thinking };
  if (provider === 'deepseek') {
    if (thinking === 'none') return { thinking: { type: 'disabled' } };
    const efforts = { minimal: 'low', low: 'low', medium: 'high', high: 'high', xhigh: 'max' };
    return { thinking: { type: 'enabled' }, reasoning_effort: efforts[thinking] };
  }
  const effort = { reasoning_effort: thinking === 'none' ? 'none' : THREE_EFFORTS[thinking] };
  if (flavor !== 'llamacpp' && flavor !== 'vllm') return effort;
  const template = { chat_template_kwargs: { enable_thinking: thinking !== 'none' } };
  return thinking === 'none' ? template : { ...template, ...effort };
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
  return {
    ...(apiKey && { authorization: `Bearer ${apiKey}` }),
    ...(route.gateway === 'local' && { 'x-amicus-leg': legId, 'x-amicus-role': role }),
    ...(route.provider === 'openrouter' && { 'x-title': 'amicus' }),
  };
}

export function chatBody({ request, settings }: Call): object {
  const { route, responseSchema: schema } = request;
  const keepsToSchema = schema && route.gateway === 'local';
  return {
    model: route.wireModel,
    messages: request.messages.flatMap((message) => chatMessages(message, request)),
    stream: true,
    stream_options: { include_usage: true },
    [settings.capField]: request.maxOutputTokens,
    tools: chatTools(request),
    ...(keepsToSchema && { response_format: { type: 'json_schema', json_schema: { name: 'reply', schema } } }),
    ...(settings.thinking && thinkingFields(settings.thinking, route)),
    ...(route.provider === 'openrouter' && { usage: { include: true } }),
  };
}
