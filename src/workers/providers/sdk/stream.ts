import { Readable } from 'node:stream';
import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3FinishReason,
  LanguageModelV3StreamPart,
  LanguageModelV3Usage,
} from '@ai-sdk/provider';
import type { Tokens } from '../../../domain/documents/spend/usage.ts';
import { parseJson } from '../../../domain/json.ts';
import type { Call } from '../call.ts';
import { CallError } from '../failures/call-error.ts';
import { ProviderError } from '../failures/provider-error.ts';
import type { Ending, Prose, Reply } from '../reply.ts';
import { send } from '../send.ts';
import { disjointTokens } from '../tokens.ts';
import { sdkMessage } from './prompt.ts';

interface SdkSettings {
  baseURL: string;
  apiKey: string;
  fetch: typeof fetch;
}

const ENDINGS: Record<LanguageModelV3FinishReason['unified'], Ending['kind']> = {
  stop: 'stop',
  'tool-calls': 'stop',
  length: 'length',
  'content-filter': 'refusal',
  error: 'broken',
  other: 'broken',
};

/** Makes a provider library send through our transport, with our key and never one that it finds for itself. */
export function sdkSettings(call: Call): SdkSettings {
  return {
    baseURL: call.request.route.baseURL,
    apiKey: call.credentials.apiKey ?? '',
    async fetch(address, init) {
      const headers = Object.fromEntries(new Headers(init?.headers));
      const received = await send(call, String(address), headers, String(init?.body));
      if ('document' in received) throw new CallError({ class: 'other', message: 'sent JSON in place of a stream.' });
      const bytes = Readable.from(received.stream, { objectMode: false });
      return new Response(Readable.toWeb(bytes) as ReadableStream, {
        headers: { 'content-type': 'text/event-stream' },
      });
    },
  };
}

function tokensOf({ inputTokens, outputTokens }: LanguageModelV3Usage): Tokens {
  const { total: input, cacheRead, cacheWrite } = inputTokens;
  const { total: output, reasoning } = outputTokens;
  return disjointTokens({ input, output, reasoning, cacheRead, cacheWrite });
}

/** Digs the provider's own error out of the library's, whose message can hold the whole request. */
function unwrap(error: unknown): unknown {
  const { responseBody, data } = (error ?? {}) as { responseBody?: string; data?: { response?: unknown } };
  const body = responseBody ? (parseJson(responseBody) as typeof data) : data;
  if (body) return new ProviderError(body.response ?? body);
  return error instanceof Error ? error : new ProviderError(error);
}

function partReader(reply: Reply): (part: LanguageModelV3StreamPart) => void {
  const blocks = new Map<string, Prose>();
  const toolNames = new Map<string, string>();
  return (part) => {
    switch (part.type) {
      case 'text-start':
      case 'text-delta':
      case 'text-end':
      case 'reasoning-start':
      case 'reasoning-delta':
      case 'reasoning-end': {
        const type = part.type.startsWith('text') ? 'text' : 'reasoning';
        const block = blocks.get(type + part.id) ?? reply.open(type);
        blocks.set(type + part.id, block);
        if ('delta' in part) reply.write(type, part.delta, block);
        // A model that keeps its reasoning private still shows that it is at work.
        else if (part.type === 'reasoning-end') reply.progress({ kind: 'reasoning', text: '' });
        if (part.providerMetadata) block.providerData = part.providerMetadata;
        return;
      }
      case 'tool-input-start':
        toolNames.set(part.id, part.toolName);
        return reply.progress({ kind: 'tool', text: part.toolName });
      case 'tool-input-delta':
        return reply.progress({ kind: 'tool', text: toolNames.get(part.id) ?? '' }, part.delta);
      case 'tool-call':
        return reply.addToolCall(part.toolCallId, part.toolName, part.input, part.providerMetadata);
      case 'finish': {
        const { unified, raw } = part.finishReason;
        // The libraries also finish a stream that merely closed, with the usage counted so far.
        if (unified === 'other' && !raw) return;
        reply.ending = { kind: ENDINGS[unified], reason: raw ?? unified };
        reply.tokens = tokensOf(part.usage);
        return;
      }
      case 'error':
        throw part.error;
    }
  };
}

/** Calls `doStream` itself: `streamText` does four times the work, for retries and tool steps that the leg owns. */
export async function streamModel(
  { request, reply, signal }: Call,
  model: LanguageModelV3,
  options: Pick<LanguageModelV3CallOptions, 'providerOptions' | 'maxOutputTokens'>,
): Promise<void> {
  const read = partReader(reply);
  try {
    const { stream } = await model.doStream({
      prompt: request.messages.map((message) => sdkMessage(message, request.route.provider)),
      tools: request.tools?.map(({ name, description, inputSchema }) => ({
        type: 'function',
        name,
        description,
        inputSchema,
        ...(request.route.provider === 'openai' && { strict: false }),
      })),
      maxOutputTokens: request.maxOutputTokens,
      abortSignal: signal,
      ...options,
    });
    const parts = stream.getReader();
    for (let next = await parts.read(); !next.done; next = await parts.read()) read(next.value);
  } catch (error) {
    throw unwrap(error);
  }
}
