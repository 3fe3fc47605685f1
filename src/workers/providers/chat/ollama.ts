import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { type Message, textOf, toolCallsOf } from '../../../domain/leg/message.ts';
import { THREE_EFFORTS } from '../../../domain/models/descriptors.ts';
import { CHARS_PER_TOKEN } from '../../../domain/usage.ts';
import type { Call } from '../call.ts';
import { CallError } from '../failures/call-error.ts';
import { ProviderError } from '../failures/provider-error.ts';
import { type Received, send } from '../send.ts';
import { callChat, parseChunk, readChat } from './chat.ts';
import type { ChatChunk, ToolCallDelta } from './reader.ts';
import { chatHeaders, chatTools, reasoningOf, toolInput } from './request.ts';

interface OllamaLine {
  error?: unknown;
  message?: { content?: string; thinking?: string; tool_calls?: ToolCallDelta[] };
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
}

/** A prompt this short fits the smallest window that Ollama picks for itself. */
const SHORT_PROMPT_CHARS = 4000;
const REPLY_ROOM_TOKENS = 8192;
/** For what follows the common prefix in a judge's prompt. */
const REVIEWS_ROOM_TOKENS = 4096;
const DENSE_CHARS_PER_TOKEN = 2.5;
const SMALLEST_WINDOW_TOKENS = 500;

function contentOf(message: Message): string {
  if (message.role === 'tool') return message.results.map(({ output }) => output).join('\n');
  return message.role === 'assistant' ? textOf(message.parts) : message.text;
}

function ollamaMessages(message: Message): object[] {
  if (message.role === 'tool') {
    return message.results.map(({ name, output }) => ({ role: 'tool', tool_name: name, content: output }));
  }
  if (message.role !== 'assistant') return [{ role: message.role, content: message.text }];
  const calls = toolCallsOf(message.parts).map((call) => ({
    function: { name: call.name, arguments: toolInput(call) },
  }));
  return [{ role: 'assistant', content: contentOf(message), thinking: reasoningOf(message.parts), tool_calls: calls }];
}

function ollamaBody({ request, settings: { thinking, cap, replySchema } }: Call, promptChars: number): object {
  const tools = chatTools(request);
  const tokensIn = (chars: number): number => (chars + JSON.stringify(tools ?? '').length) / DENSE_CHARS_PER_TOKEN;
  // Each change of window reloads the model and empties its cache. So only powers of two are asked for, and a review
  // asks for the window that the same seat is likely to need as a judge.
  const prefixChars = request.cache?.prefixChars;
  const promptTokens = Math.max(tokensIn(promptChars), prefixChars ? tokensIn(prefixChars) + REVIEWS_ROOM_TOKENS : 0);
  const windowTokens = 2 ** Math.ceil(Math.log2(promptTokens + Math.min(cap, REPLY_ROOM_TOKENS)));
  return {
    model: request.route.wireModel,
    messages: request.messages.flatMap(ollamaMessages),
    tools,
    format: replySchema ? request.responseSchema : undefined,
    think: thinking && (thinking === 'none' ? false : THREE_EFFORTS[thinking]),
    truncate: false,
    shift: false,
    options: { num_ctx: windowTokens, num_predict: cap },
  };
}

function asChatChunk({ error, message, done, done_reason, prompt_eval_count, eval_count }: OllamaLine): ChatChunk {
  const delta = { content: message?.content, reasoning: message?.thinking, tool_calls: message?.tool_calls };
  return {
    error,
    choices: [{ delta, finish_reason: done ? (done_reason ?? 'stop') : null }],
    usage: done ? { prompt_tokens: prompt_eval_count, completion_tokens: eval_count } : null,
  };
}

/** Resolves to nothing when the server, such as a gateway in front of Ollama, has only the OpenAI-style API. */
async function sendNatively(call: Call, promptChars: number): Promise<Received | undefined> {
  const address = call.request.route.baseURL.replace(/(\/v1)?\/?$/, '/api/chat');
  try {
    return await send(call, address, chatHeaders(call), JSON.stringify(ollamaBody(call, promptChars)));
  } catch (error) {
    if (error instanceof ProviderError && (error.status === 404 || error.status === 405)) return undefined;
    throw error;
  }
}

function readNatively(call: Call, received: Received): Promise<void> {
  return readChat(call, async (reader) => {
    if ('document' in received) return reader.read(asChatChunk(received.document));
    for await (const line of createInterface({ input: Readable.from(received.stream) })) {
      if (line.trim()) reader.read(asChatChunk(parseChunk(line)));
    }
  });
}

/** No tokenizer gets a word into less than a token, and a count that just fills a window is no coincidence. */
function wasCut(prompt: string, readTokens: number): boolean {
  if (readTokens < SMALLEST_WINDOW_TOKENS) return false;
  const words = prompt.match(/[\p{L}\p{N}]{1,12}/gu)?.length ?? 0;
  const fillsWindow = (readTokens + 8) % 1024 <= 16;
  return readTokens < words * 0.8 || (fillsWindow && prompt.length > readTokens * 5);
}

/** Ollama's OpenAI-style API cannot set the window, and cuts a longer prompt without a word. Its own API can. */
export async function callOllama(call: Call): Promise<void> {
  const prompt = call.request.messages.map(contentOf).join('\n');
  const received = prompt.length > SHORT_PROMPT_CHARS ? await sendNatively(call, prompt.length) : undefined;
  await (received ? readNatively(call, received) : callChat(call));

  const { tokens } = call.reply;
  const readTokens = tokens ? tokens.input + tokens.cacheRead : 0;
  if (wasCut(prompt, readTokens)) {
    const sentTokens = Math.ceil(prompt.length / CHARS_PER_TOKEN);
    const message = `cut the prompt to fit its context window: it read ${readTokens} of about ${sentTokens} tokens.`;
    throw new CallError({ class: 'context', message });
  }
}
