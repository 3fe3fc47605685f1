import { createParser } from 'eventsource-parser';
import { parseJson } from '../../../domain/json.ts';
import type { Call } from '../call.ts';
import { CallError } from '../failures/call-error.ts';
import { ProviderError } from '../failures/provider-error.ts';
import { endpoint, send } from '../send.ts';
import { ChatReader } from './reader.ts';
import { chatBody, chatHeaders } from './request.ts';

export function parseChunk(data: string): object {
  const chunk = parseJson(data);
  if (typeof chunk === 'object' && chunk !== null) return chunk;
  // Skipping it would leave a hole in the text that nobody could see.
  throw new CallError({ class: 'connection', message: `sent an event that is not JSON: ${data}` });
}

/** Runs `read` with a reader, and leaves in the reply whatever had arrived if it throws. */
export async function readChat(
  { reply, request, settings }: Call,
  read: (reader: ChatReader) => Promise<void>,
): Promise<void> {
  const reader = new ChatReader(reply, settings.cap);
  try {
    await read(reader);
  } finally {
    reader.end(`call_${request.messages.length}_`);
  }
}

async function readEvents(stream: AsyncIterable<string>, reader: ChatReader): Promise<void> {
  let done = false;
  const parser = createParser({
    onEvent({ event, data }) {
      done ||= data.startsWith('[DONE]');
      if (done || !data.trim() || event === 'ping') return;
      if (event === 'error') throw new ProviderError(parseJson(data) ?? data);
      reader.read(parseChunk(data));
    },
    onError({ field, value = '' }) {
      // llama.cpp has reported errors in a field of this name.
      if (field === 'error') throw new ProviderError(parseJson(value) ?? value);
    },
  });
  for await (const text of stream) {
    parser.feed(text);
    if (done) break;
  }
  // Some servers close without the blank line that ends their last event.
  if (!done) parser.feed('\n\n');
  if (done && reader.hasUsage) reader.finish();
}

/**
 * Chat Completions, as OpenRouter, DeepSeek and local servers speak it. Most calls come this way, and a provider
 * library would add over 100 ms to each start and several times the work to each chunk.
 */
export async function callChat(call: Call): Promise<void> {
  const address = endpoint(call.request.route.baseURL, '/chat/completions');
  const received = await send(call, address, chatHeaders(call), JSON.stringify(chatBody(call)));
  await readChat(call, async (reader) => {
    if ('stream' in received) return readEvents(received.stream, reader);
    reader.read(received.document);
    if (call.reply.hasOutput) reader.finish();
  });
}
