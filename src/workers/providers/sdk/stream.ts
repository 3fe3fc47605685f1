import { Readable } from 'node:stream';
import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3FinishReason,
  LanguageModelV3GenerateResult,
  LanguageModelV3StreamPart,
  LanguageModelV3Usage,
  SharedV3Warning,
} from '@ai-sdk/provider';
import type { Tokens } from '../../../domain/documents/spend/usage.ts';
import { parseJson } from '../../../domain/json.ts';
import { type Call, thinkingNotice } from '../call.ts';
import { CallError } from '../failures/call-error.ts';
import { ProviderError } from '../failures/provider-error.ts';
import type { Ending, Prose } from '../reply.ts';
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
export function sdkSettings(call: Call, normalize = (stream: AsyncIterable<string>) => stream): SdkSettings {
  return {
    baseURL: call.request.route.baseURL,
    apiKey: call.credentials.apiKey ?? '',
    async fetch(address, init) {
      const headers = Object.fromEntries(new Headers(init?.headers));
      const received = await send(call, String(address), headers, String(init?.body));
      if ('document' in received) {
        if (!call.settings.stream) return Response.json(received.document);
        throw new CallError({ class: 'other', message: 'sent JSON in place of a stream.' });
      }
      const bytes = Readable.from(normalize(received.stream), { objectMode: false });
      return new Response(Readable.toWeb(bytes) as ReadableStream, {
        headers: { 'content-type': 'text/event-stream' },
      });
    },
  };
}

function tokensOf({ inputTokens, outputTokens, raw }: LanguageModelV3Usage): Tokens {
  const { total: input, cacheRead, cacheWrite } = inputTokens;
  const { total: output, reasoning } = outputTokens;
  return disjointTokens({ input, output, reasoning, cacheRead, cacheWrite, total: raw?.total_tokens });
}

/** Digs the provider's own error out of the library's, whose message can hold the whole request. */
function unwrap(error: unknown): unknown {
  const { responseBody, data } = (error ?? {}) as { responseBody?: string; data?: { response?: unknown } };
  const body = responseBody ? (parseJson(responseBody) as typeof data) : data;
  if (body) return new ProviderError(body.response ?? body);
  return error instanceof Error ? error : new ProviderError(error);
}

function isAboutThinking(warning: SharedV3Warning): boolean {
  return warning.type === 'unsupported' && /thinking|effort/i.test(warning.feature);
}

/** A whole reply, as the parts that a stream of it would have had. */
function* partsOf({
  content,
  warnings,
  finishReason,
  usage,
}: LanguageModelV3GenerateResult): Generator<LanguageModelV3StreamPart> {
  yield { type: 'stream-start', warnings };
  for (const [index, part] of content.entries()) {
    if (part.type === 'tool-call') yield part;
    if (part.type !== 'text' && part.type !== 'reasoning') continue;
    yield { type: `${part.type}-delta`, id: String(index), delta: part.text, providerMetadata: part.providerMetadata };
  }
  yield { type: 'finish', finishReason, usage };
}

function partReader({ request, settings, reply }: Call): (part: LanguageModelV3StreamPart) => void {
  const blocks = new Map<string, Prose>();
  const toolNames = new Map<string, string>();
  return (part) => {
    switch (part.type) {
      case 'stream-start':
        // A library drops a setting that it knows a model to lack, and says so only here.
        if (settings.thinking && part.warnings.some(isAboutThinking)) reply.notice(thinkingNotice(request));
        return;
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
        // A gateway has run this tool itself, and the reply already takes its result into account.
        if (part.providerExecuted) return;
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
  call: Call,
  model: LanguageModelV3,
  options: Pick<LanguageModelV3CallOptions, 'providerOptions' | 'maxOutputTokens'>,
): Promise<void> {
  const { request, settings, signal } = call;
  const read = partReader(call);
  try {
    const input: LanguageModelV3CallOptions = {
      prompt: request.messages.map((message, index) => sdkMessage(message, index, call)),
      tools: request.tools?.map(({ name, description, inputSchema }) => ({
        type: 'function',
        name,
        description,
        inputSchema,
        ...(request.route.provider === 'openai' && { strict: false }),
      })),
      maxOutputTokens: settings.cap,
      abortSignal: signal,
      ...options,
    };
    if (!settings.stream) {
      for (const part of partsOf(await model.doGenerate(input))) read(part);
      return;
    }
    const parts = (await model.doStream(input)).stream.getReader();
    for (let next = await parts.read(); !next.done; next = await parts.read()) read(next.value);
  } catch (error) {
    throw unwrap(error);
  }
}
