// Everything that differs from one provider to the next. The rest of amicus reads it from here.
import type { Thinking } from '../leg/call.ts';
import type { Route } from '../route.ts';

export type WireFormat = 'chat' | 'ollama' | 'responses' | 'anthropic' | 'google';
export type CapField = 'max_tokens' | 'max_completion_tokens';
/** The field with which a request says where a cached prefix ends. */
export type CacheMark = 'cache_control' | 'prompt_cache_breakpoint';

/** How a provider's dialect of Chat Completions differs from the others. */
export interface ChatQuirks {
  capField: CapField;
  /** False where usage comes unasked, and `stream_options` is no part of the API. */
  streamOptions: boolean;
  /** Whether a council asks it to keep to a JSON Schema, which small models need. */
  replySchema: boolean;
  thinkingFields(thinking: Thinking): object;
  /** How a tool loop hands earlier reasoning back: as signed details, or as text, always or if there was any. */
  earlierReasoning: 'details' | 'always' | 'if-any' | 'never';
  /** Whether a tool call's `extra_content` goes back. Gemini keeps a signature there, and refuses a call without it. */
  returnsToolExtras?: boolean;
  /** Where it takes a key that sends calls with one prefix to one machine. */
  cacheKeyField?: string;
  cacheKeyHeader?: string;
  extraHeaders?: Record<string, string>;
  extraFields?: object;
}

export interface ProviderDescriptor {
  name: string;
  wire(route: Route): WireFormat;
  /** The usual address. A function builds it from environment variables, and gives nothing if one is missing. */
  baseURL?: string | ((variable: (name: string) => string | undefined) => string | undefined);
  /** What to set when `baseURL` gives nothing. */
  addressHint?: string;
  /** Added to an address that has no path. The default is `/v1`. */
  apiPath?: string;
  /** The variables that hold its key. The first is where a key is saved. */
  keyNames?: readonly [string, ...string[]];
  keyHeaders(key: string): Record<string, string>;
  /** The status with which it answers a wrong key, beside 401 and 403. */
  badKeyStatus?: number;
  /** The usual command for a short-lived token, where it takes no key. */
  tokenCommand?: string;
  /** `public` needs no key. An `incomplete` list lacks models that can be called, so no name is checked against it. */
  listing: 'keyed' | 'public' | 'incomplete';
  /** `free` is a server of the user's own. Otherwise prices are listed, or in the bundled table under `tableId`. */
  prices: 'free' | 'listing' | 'table';
  /** With none, the table is searched by the model's name alone. */
  tableId?: string;
  quirks: ChatQuirks;
  /** The marks that it takes, for the models that need one. */
  cacheMarks?: readonly CacheMark[];
  /** How to give a model a longer context window. */
  widerWindow?: string;
}

interface HostedDescriptor extends ProviderDescriptor {
  baseURL: string;
  keyNames: readonly [string, ...string[]];
  keysPage: string;
  /** A key that the vendor's own tools send to the address in another variable, with the path that they add to it. */
  sharedKey?: { keyName: string; addressName: string; apiPath: string };
}

/** For the servers that know only three levels of effort. */
export const THREE_EFFORTS = { minimal: 'low', low: 'low', medium: 'medium', high: 'high', xhigh: 'high' } as const;

export function bearer(key: string): Record<string, string> {
  return { authorization: `Bearer ${key}` };
}

const exactEffort = (thinking: Thinking): object => ({ reasoning_effort: thinking });
const nearestEffort = (thinking: Thinking): object => ({
  reasoning_effort: thinking === 'none' ? 'none' : THREE_EFFORTS[thinking],
});

function templateSwitch(thinking: Thinking): object {
  const template = { chat_template_kwargs: { enable_thinking: thinking !== 'none' } };
  return thinking === 'none' ? template : { ...template, ...nearestEffort(thinking) };
}

function deepSeekThinking(thinking: Thinking): object {
  if (thinking === 'none') return { thinking: { type: 'disabled' } };
  const efforts = { minimal: 'low', low: 'low', medium: 'high', high: 'high', xhigh: 'max' };
  return { thinking: { type: 'enabled' }, reasoning_effort: efforts[thinking] };
}

const VENDOR_QUIRKS: ChatQuirks = {
  capField: 'max_tokens',
  streamOptions: true,
  replySchema: false,
  thinkingFields: nearestEffort,
  earlierReasoning: 'never',
};
const OPENAI_QUIRKS: ChatQuirks = {
  ...VENDOR_QUIRKS,
  capField: 'max_completion_tokens',
  thinkingFields: exactEffort,
  cacheKeyField: 'prompt_cache_key',
};
const SERVER_QUIRKS: ChatQuirks = {
  ...VENDOR_QUIRKS,
  replySchema: true,
  earlierReasoning: 'if-any',
  returnsToolExtras: true,
};

const VENDOR = {
  wire: (): WireFormat => 'chat',
  keyHeaders: bearer,
  listing: 'keyed',
  prices: 'table',
  quirks: VENDOR_QUIRKS,
} as const;
const SERVER = { ...VENDOR, prices: 'free', quirks: SERVER_QUIRKS } as const;

export function isOpenAIAddress(baseURL: string): boolean {
  return /^https:\/\/([\w-]+\.)?api\.openai\.com\//.test(baseURL);
}

const hosted = {
  openrouter: {
    ...VENDOR,
    name: 'OpenRouter',
    baseURL: 'https://openrouter.ai/api/v1',
    keyNames: ['OPENROUTER_API_KEY'],
    keysPage: 'https://openrouter.ai/keys',
    listing: 'public',
    prices: 'listing',
    tableId: 'openrouter',
    cacheMarks: ['cache_control', 'prompt_cache_breakpoint'],
    quirks: {
      ...VENDOR_QUIRKS,
      thinkingFields: (effort) => ({ reasoning: { effort } }),
      earlierReasoning: 'details',
      cacheKeyHeader: 'x-session-id',
      extraHeaders: { 'x-title': 'amicus' },
      extraFields: { usage: { include: true } },
    },
  },
  openai: {
    ...VENDOR,
    name: 'OpenAI',
    // A gateway that stands in for OpenAI is sure to have Chat Completions, but some models exist only on Responses.
    wire: ({ baseURL, wireModel }) =>
      isOpenAIAddress(baseURL) || /codex|-pro\b|deep-research/.test(wireModel) ? 'responses' : 'chat',
    baseURL: 'https://api.openai.com/v1',
    keyNames: ['OPENAI_API_KEY'],
    keysPage: 'https://platform.openai.com/api-keys',
    tableId: 'openai',
    cacheMarks: ['prompt_cache_breakpoint'],
    quirks: OPENAI_QUIRKS,
  },
  anthropic: {
    ...VENDOR,
    name: 'Anthropic',
    wire: () => 'anthropic',
    baseURL: 'https://api.anthropic.com/v1',
    apiPath: '/v1',
    keyNames: ['ANTHROPIC_API_KEY'],
    keysPage: 'https://console.anthropic.com/settings/keys',
    keyHeaders: (key) => ({ 'x-api-key': key, 'anthropic-version': '2023-06-01' }),
    tableId: 'anthropic',
    cacheMarks: ['cache_control'],
  },
  google: {
    ...VENDOR,
    name: 'Google',
    wire: () => 'google',
    baseURL: 'https://generativelanguage.googleapis.com/v1beta',
    keyNames: ['GOOGLE_GENERATIVE_AI_API_KEY', 'GEMINI_API_KEY'],
    keysPage: 'https://aistudio.google.com/apikey',
    sharedKey: { keyName: 'GEMINI_API_KEY', addressName: 'GOOGLE_GEMINI_BASE_URL', apiPath: '/v1beta' },
    keyHeaders: (key) => ({ 'x-goog-api-key': key }),
    badKeyStatus: 400,
    tableId: 'google',
  },
  deepseek: {
    ...VENDOR,
    name: 'DeepSeek',
    baseURL: 'https://api.deepseek.com/v1',
    keyNames: ['DEEPSEEK_API_KEY'],
    keysPage: 'https://platform.deepseek.com/api_keys',
    tableId: 'deepseek',
    quirks: { ...VENDOR_QUIRKS, thinkingFields: deepSeekThinking, earlierReasoning: 'always' },
  },
} satisfies Record<string, HostedDescriptor>;

const presets = {
  ollama: {
    ...SERVER,
    name: 'Ollama',
    wire: () => 'ollama',
    baseURL(variable) {
      const host = (variable('OLLAMA_HOST') ?? '127.0.0.1').replace(
        /^(https?:\/\/)?(?:0\.0\.0\.0|\[::\]|(?=:\d))/,
        (_, scheme = '') => `${scheme}127.0.0.1`,
      );
      return host.includes('://') ? host : `http://${host}${/:\d+(?:\/|$)/.test(host) ? '' : ':11434'}`;
    },
    widerWindow: 'use a model with a longer context, and start Ollama with a larger OLLAMA_CONTEXT_LENGTH',
  },
  lmstudio: {
    ...SERVER,
    name: 'LM Studio',
    baseURL: 'http://127.0.0.1:1234',
    widerWindow: 'load the model with a longer context in LM Studio',
  },
  vllm: {
    ...SERVER,
    name: 'vLLM',
    baseURL: 'http://127.0.0.1:8000',
    quirks: { ...SERVER_QUIRKS, thinkingFields: templateSwitch },
    widerWindow: 'start vLLM with a larger --max-model-len',
  },
  llamacpp: {
    ...SERVER,
    name: 'llama.cpp',
    baseURL: (variable) => `http://127.0.0.1:${variable('LLAMA_ARG_PORT') ?? 8080}`,
    quirks: { ...SERVER_QUIRKS, thinkingFields: templateSwitch },
    widerWindow: 'start llama-server with a larger --ctx-size',
  },
  azure: {
    ...VENDOR,
    name: 'Azure OpenAI',
    baseURL: (variable) => variable('AZURE_OPENAI_ENDPOINT'),
    addressHint: 'Give --url https://<resource>.openai.azure.com, or set AZURE_OPENAI_ENDPOINT.',
    apiPath: '/openai/v1',
    keyNames: ['AZURE_OPENAI_API_KEY'],
    // An Entra ID token, which is a JWT, goes in another header than a key.
    keyHeaders: (key) => (key.startsWith('eyJ') ? bearer(key) : { 'api-key': key }),
    // It lists base models, and a call names a deployment.
    listing: 'incomplete',
    tableId: 'azure',
    cacheMarks: ['prompt_cache_breakpoint'],
    quirks: OPENAI_QUIRKS,
  },
  bedrock: {
    ...VENDOR,
    name: 'Amazon Bedrock',
    baseURL(variable) {
      const region = variable('AWS_REGION') ?? variable('AWS_DEFAULT_REGION');
      return region && `https://bedrock-runtime.${region}.amazonaws.com`;
    },
    addressHint: 'Set AWS_REGION, or give --url https://bedrock-runtime.<region>.amazonaws.com.',
    apiPath: '/openai/v1',
    keyNames: ['AWS_BEARER_TOKEN_BEDROCK'],
    listing: 'incomplete',
    tableId: 'aws',
    quirks: { ...VENDOR_QUIRKS, capField: 'max_completion_tokens' },
  },
  vertex: {
    ...VENDOR,
    name: 'Vertex AI',
    baseURL(variable) {
      const project = variable('GOOGLE_CLOUD_PROJECT');
      const location = variable('GOOGLE_CLOUD_LOCATION') ?? 'global';
      const host = `${location === 'global' ? '' : `${location}-`}aiplatform.googleapis.com`;
      return project && `https://${host}/v1/projects/${project}/locations/${location}/endpoints/openapi`;
    },
    addressHint: 'Set GOOGLE_CLOUD_PROJECT, and GOOGLE_CLOUD_LOCATION unless it is global.',
    tokenCommand: 'gcloud auth print-access-token',
    listing: 'incomplete',
    tableId: 'google',
    quirks: { ...VENDOR_QUIRKS, returnsToolExtras: true },
  },
  litellm: {
    ...VENDOR,
    name: 'LiteLLM',
    baseURL: 'http://127.0.0.1:4000',
    cacheMarks: ['cache_control'],
    quirks: SERVER_QUIRKS,
  },
  xai: {
    ...VENDOR,
    name: 'xAI',
    baseURL: 'https://api.x.ai/v1',
    keyNames: ['XAI_API_KEY'],
    badKeyStatus: 400,
    // It takes aliases that it does not list.
    listing: 'incomplete',
    tableId: 'x-ai',
    quirks: { ...VENDOR_QUIRKS, capField: 'max_completion_tokens', cacheKeyHeader: 'x-grok-conv-id' },
  },
  mistral: {
    ...VENDOR,
    name: 'Mistral',
    baseURL: 'https://api.mistral.ai/v1',
    keyNames: ['MISTRAL_API_KEY'],
    tableId: 'mistral',
    quirks: { ...VENDOR_QUIRKS, streamOptions: false, thinkingFields: exactEffort, cacheKeyField: 'prompt_cache_key' },
  },
  groq: {
    ...VENDOR,
    name: 'Groq',
    baseURL: 'https://api.groq.com/openai/v1',
    apiPath: '/openai/v1',
    keyNames: ['GROQ_API_KEY'],
    tableId: 'groq',
    quirks: { ...VENDOR_QUIRKS, capField: 'max_completion_tokens', streamOptions: false },
  },
} satisfies Record<string, ProviderDescriptor>;

const GENERIC: ProviderDescriptor = { ...SERVER, name: 'An OpenAI-compatible server' };

/** The built-in providers, which need a key and nothing else. */
export type HostedProvider = keyof typeof hosted;
export const HOSTED: Record<HostedProvider, HostedDescriptor> = hosted;
export const HOSTED_PROVIDERS = Object.keys(hosted) as HostedProvider[];

/** The kinds of endpoint that `amicus provider add` knows. A provider in config names its kind in `flavor`. */
export type Preset = keyof typeof presets;
export const PRESETS: Record<Preset, ProviderDescriptor> = presets;
export const PRESET_NAMES = Object.keys(presets) as Preset[];
/** The servers that people run on their own machines. */
export const SERVER_PRESETS = PRESET_NAMES.filter((preset) => PRESETS[preset].prices === 'free');

export function isHosted(id: string): id is HostedProvider {
  return Object.hasOwn(HOSTED, id);
}

export function isPreset(id: string): id is Preset {
  return Object.hasOwn(PRESETS, id);
}

export function descriptorOf({
  provider = '',
  flavor = '',
}: {
  provider?: string;
  flavor?: string;
}): ProviderDescriptor {
  if (isHosted(provider)) return HOSTED[provider];
  return isPreset(flavor) ? PRESETS[flavor] : GENERIC;
}
