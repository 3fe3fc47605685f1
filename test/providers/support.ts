import { onTestFinished } from 'vitest';
import type { CallRequest, OutputDelta } from '../../src/domain/leg/call.ts';
import { textOf } from '../../src/domain/leg/message.ts';
import type { Route } from '../../src/domain/route.ts';
import { type Script, type ScriptedReply, startScriptedProvider } from '../../src/scripted/provider.ts';
import type { Lessons } from '../../src/workers/providers/adapt.ts';
import { callModel } from '../../src/workers/providers/call-model.ts';

export const KEY = 'sk-test-0123456789abcdef';

export const TARGETS = {
  local: { gateway: 'local', provider: 'lab', wireModel: 'small', flavor: 'generic' },
  ollama: { gateway: 'local', provider: 'ollama', wireModel: 'small', flavor: 'ollama' },
  deepseek: { gateway: 'direct', provider: 'deepseek', wireModel: 'deepseek-v4-pro' },
  openrouter: { gateway: 'openrouter', provider: 'openrouter', wireModel: 'qwen/qwen3.7-max' },
  'openai chat': { gateway: 'direct', provider: 'openai', wireModel: 'gpt-5.6-terra' },
  'openai responses': { gateway: 'direct', provider: 'openai', wireModel: 'gpt-5.3-codex' },
  anthropic: { gateway: 'direct', provider: 'anthropic', wireModel: 'claude-opus-5' },
  google: { gateway: 'direct', provider: 'google', wireModel: 'gemini-3.6-flash' },
} as const;
export type Target = keyof typeof TARGETS;

export const READ_TOOL = {
  name: 'read',
  description: 'Reads a file',
  inputSchema: { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] },
  needsApproval: false,
};

export interface CallOptions extends Partial<Omit<CallRequest, 'route'>> {
  route?: Partial<Route>;
  apiKey?: string;
  lessons?: Lessons;
  /** Aborts the call at the first output for which this is true. */
  abortWhen?(delta: OutputDelta): boolean;
}

export function requestTo(target: Target, baseURL: string, { route, ...request }: CallOptions = {}): CallRequest {
  const model = `${TARGETS[target].provider}/${TARGETS[target].wireModel}`;
  return {
    legId: 'wave-1',
    role: 'seat',
    route: {
      model,
      modelInput: model,
      baseURL,
      price: null,
      contextTokens: null,
      maxOutputTokens: null,
      ...TARGETS[target],
      ...route,
    },
    messages: [
      { role: 'system', text: 'Be brief.' },
      { role: 'user', text: 'Review this.' },
    ],
    maxOutputTokens: 8000,
    project: process.cwd(),
    mode: 'Plan',
    ...request,
  };
}

export async function callAt(
  target: Target,
  baseURL: string,
  { abortWhen, lessons, apiKey = KEY, ...options }: CallOptions = {},
) {
  const controller = new AbortController();
  const deltas: OutputDelta[] = [];
  const onOutput = (delta: OutputDelta) => {
    deltas.push(delta);
    if (abortWhen?.(delta)) controller.abort();
  };
  const outcome = await callModel(
    requestTo(target, baseURL, options),
    { apiKey },
    { signal: controller.signal, onOutput },
    lessons,
  );
  return { ...outcome, text: textOf(outcome.parts), deltas };
}

export async function provide(script: Script | ScriptedReply) {
  const provider = await startScriptedProvider(typeof script === 'function' ? script : () => script);
  onTestFinished(provider.close);
  return provider;
}

/** One call to a scripted provider: its outcome, and what the provider received. */
export async function call(target: Target, script: Script | ScriptedReply, options?: CallOptions) {
  const { baseURL, requests } = await provide(script);
  return { ...(await callAt(target, baseURL, options)), requests, sent: requests.at(-1) as any };
}

/** A reply made of exactly these server-sent events. */
export function events(...data: (object | string)[]): ScriptedReply {
  const body = data.map((item) => (typeof item === 'string' ? item : `data: ${JSON.stringify(item)}\n\n`)).join('');
  return { headers: { 'content-type': 'text/event-stream' }, body };
}
