import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { THINKING_LEVELS } from '../../src/domain/leg/call.ts';
import type { Message } from '../../src/domain/leg/message.ts';
import { type CallOptions, call, READ_TOOL } from '../providers/support.ts';
import { REPOSITORY } from '../support/sandbox.ts';
import { CACHE, install } from './support/programs.ts';

const PROJECT = join(CACHE, 'vendor-types');
const OPENAI = "import('openai/resources/chat/completions').ChatCompletionCreateParamsStreaming";

/** Azure, Bedrock, Vertex, LiteLLM and xAI each document OpenAI's own library as a client of their endpoint. */
const TYPES = {
  azure: OPENAI,
  bedrock: OPENAI,
  vertex: OPENAI,
  litellm: OPENAI,
  xai: OPENAI,
  groq: "import('groq-sdk/resources/chat/completions').ChatCompletionCreateParamsStreaming",
  mistral:
    "import('./node_modules/@mistralai/mistralai/esm/models/components/chatcompletionstreamrequest.js').ChatCompletionStreamRequest$Outbound",
};

const TOOL_LOOP: Message[] = [
  { role: 'system', text: 'Be brief.' },
  { role: 'user', text: 'Review this.' },
  { role: 'assistant', parts: [{ type: 'tool-call', id: 'abcDEF123', name: 'read', input: { path: 'a' } }] },
  { role: 'tool', results: [{ toolCallId: 'abcDEF123', name: 'read', output: 'text', isError: false }] },
];

/** Mistral's library fills in these defaults itself, so its type requires what its API does not. */
function withMistralDefaults(body: any) {
  const messages = body.messages.map((message: any) =>
    message.role === 'assistant'
      ? { ...message, prefix: false, tool_calls: message.tool_calls.map((each: object) => ({ ...each, index: 0 })) }
      : message,
  );
  return { ...body, messages };
}

function typeErrors(lines: string[]) {
  writeFileSync(join(PROJECT, 'requests.mts'), lines.join('\n'));
  const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: 'nodenext', types: [] };
  writeFileSync(join(PROJECT, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['requests.mts'] }));
  const tsc = join(REPOSITORY, 'node_modules', 'typescript', 'bin', 'tsc');
  return spawnSync(process.execPath, [tsc, '-p', PROJECT], { encoding: 'utf8' }).stdout;
}

it("each preset's requests fit the types that its vendor publishes", async () => {
  install('npm', ['install', '--ignore-scripts', '--prefix', PROJECT, 'openai', 'groq-sdk', '@mistralai/mistralai']);
  const variants = [
    { responseSchema: { type: 'object' } },
    { messages: TOOL_LOOP, tools: [READ_TOOL] },
    { cache: { prefixChars: 6, turnEnds: [] }, messages: TOOL_LOOP.slice(1, 2), route: { wireModel: 'gpt-5.6' } },
    ...THINKING_LEVELS.map((thinking) => ({ thinking })),
  ];
  const lines = [];
  for (const [flavor, type] of Object.entries(TYPES)) {
    for (const options of variants) {
      const { body } = (
        await call('local', { text: 'ok' }, { ...options, route: { ...(options as CallOptions).route, flavor } })
      ).sent;
      lines.push(`(${JSON.stringify(flavor === 'mistral' ? withMistralDefaults(body) : body)}) satisfies ${type};`);
    }
  }
  expect(typeErrors(lines)).toBe('');
  // A field that a vendor lacks is an error, so the check above can fail.
  const unknownField = Object.values(TYPES).map(
    (type) => `({ model: '', messages: [], stream: true, extra: 1 }) satisfies ${type};`,
  );
  expect(typeErrors(unknownField).match(/extra.* does not exist/g)).toHaveLength(unknownField.length);
});
