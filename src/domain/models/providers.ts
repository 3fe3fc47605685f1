import { HOSTED, HOSTED_PROVIDERS, isHosted } from './descriptors.ts';

export const HOSTED_KEY_NAMES: readonly string[] = HOSTED_PROVIDERS.flatMap((provider) => HOSTED[provider].keyNames);

export const AGENT_PREFIX = 'acp';

export const LOCAL_ID_RULE = `2 to 32 lower-case letters, digits, "_" or "-" that starts with a letter and is none of ${[...HOSTED_PROVIDERS, AGENT_PREFIX].join(', ')}`;

export function isLocalId(id: string): boolean {
  return /^[a-z][a-z0-9_-]{1,31}$/.test(id) && !isHosted(id) && id !== AGENT_PREFIX;
}

export function isHttpUrl(text: string): boolean {
  return /^https?:\/\//i.test(text.trim()) && URL.canParse(text);
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])$/.test(hostname);
}

export function withQuery(address: string, query: Record<string, string> = {}): URL {
  const url = new URL(address);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  return url;
}

export function trimBaseURL(url: string): string {
  return url.trim().replace(/(?<!\/)\/+$/, '');
}

/** An address with no path gains the API's. */
export function withApiPath(url: string, apiPath = '/v1'): string {
  const baseURL = trimBaseURL(url);
  return new URL(baseURL).pathname === '/' ? `${baseURL}${apiPath}` : baseURL;
}

/** `openrouter/qwen/qwen3.7-max` gives `openrouter` and `qwen/qwen3.7-max`. */
export function splitId(id: string): [head: string, rest: string] {
  const slash = id.indexOf('/');
  return slash < 0 ? [id, ''] : [id.slice(0, slash), id.slice(slash + 1)];
}
