import { paragraphs } from '../../domain/text/plain.ts';
import { type Format, promptTokens } from './format.ts';

interface Parts {
  parts: { text?: string; thought?: boolean; functionResponse?: { response: { content?: unknown } } }[];
}

interface GoogleBody {
  systemInstruction?: Parts;
  contents?: Parts[];
  tools?: { functionDeclarations?: { name: string }[] }[];
  generationConfig?: { maxOutputTokens?: number };
}

const ERROR_STATUSES: Record<number, string> = {
  400: 'INVALID_ARGUMENT',
  429: 'RESOURCE_EXHAUSTED',
  503: 'UNAVAILABLE',
};

export const google: Format = {
  read({ systemInstruction, contents = [], tools = [], generationConfig }: GoogleBody) {
    const parts = [systemInstruction, ...contents].flatMap((content) => content?.parts ?? []);
    return {
      prompt: paragraphs(...parts.map(({ text, thought }) => (thought ? undefined : text))),
      toolResults: parts.flatMap((part) =>
        part.functionResponse ? String(part.functionResponse.response.content) : [],
      ),
      tools: tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations.map(({ name }) => name)),
      maxOutputTokens: generationConfig?.maxOutputTokens,
    };
  },
  output({ reasoning, signature, pieces, toolCalls }) {
    const parts = [
      ...(reasoning ? [{ text: reasoning, thought: true }] : []),
      ...pieces.map((text) => ({ text })),
      ...toolCalls.map(({ id, name, json }, index) => ({
        functionCall: { id, name, args: JSON.parse(json) },
        thoughtSignature: index === 0 ? signature : undefined,
      })),
    ];
    return parts.map((part) => ({ candidates: [{ content: { role: 'model', parts: [part] } }] }));
  },
  ending({ finish, tokens }) {
    const finishReason = { stop: 'STOP', length: 'MAX_TOKENS', refusal: 'SAFETY' }[finish];
    const usageMetadata = tokens && {
      promptTokenCount: promptTokens(tokens),
      cachedContentTokenCount: tokens.cacheRead,
      candidatesTokenCount: tokens.output,
      thoughtsTokenCount: tokens.reasoning,
    };
    return [{ candidates: [{ content: { role: 'model', parts: [] }, finishReason }], usageMetadata }];
  },
  error: (code, message) => ({ error: { code, message, status: ERROR_STATUSES[code] ?? 'UNKNOWN' } }),
};
