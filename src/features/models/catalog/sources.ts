import type { LocalProvider } from '../../../domain/config/config.ts';
import type { CatalogModel } from '../../../domain/documents/setup/model-catalog.ts';
import { trimBaseURL } from '../../../domain/models/providers.ts';
import type { HostedProvider } from '../../../domain/route.ts';
import { hostedBaseURL, hostedKey, localKey } from '../../../store/config/credentials.ts';
import { bearer, type GetOptions, getJson } from './http.ts';
import { nextPageQuery, readListing } from './listing.ts';

const HOSTED_TIMEOUT_MS = 10_000;
const PROBE_TIMEOUT_MS = 2000;
const MAX_PAGES = 20;

/** `status` is null when nothing answered. */
export type Listing = { models: CatalogModel[] } | { models: null; status: number | null; problem: string };

export function keyHeaders(provider: HostedProvider, key = ''): Record<string, string> {
  if (provider === 'anthropic') return { 'x-api-key': key, 'anthropic-version': '2023-06-01' };
  return provider === 'google' ? { 'x-goog-api-key': key } : bearer(key);
}

async function list(provider: string, baseURL: string, options: GetOptions): Promise<Listing> {
  const pages: CatalogModel[][] = [];
  for (let query: string | undefined = ''; query !== undefined && pages.length < MAX_PAGES; ) {
    const answer = await getJson(`${baseURL}/models${query}`, options);
    if (answer.status === null) return { models: null, ...answer };
    const { status, body } = answer;
    const page = status === 200 ? readListing(provider, body) : undefined;
    if (!page) {
      return {
        models: null,
        status,
        problem: status === 200 ? 'its answer is no list of models' : `it answered HTTP ${status}`,
      };
    }
    pages.push(page);
    query = nextPageQuery(body);
  }
  return { models: pages.flat() };
}

export function listHosted(provider: HostedProvider, holdMs?: number): Promise<Listing> {
  // OpenRouter's list is public.
  const headers = provider === 'openrouter' ? {} : keyHeaders(provider, hostedKey(provider)?.value);
  return list(provider, hostedBaseURL(provider), { headers, timeoutMs: HOSTED_TIMEOUT_MS, holdMs });
}

export function listLocal(id: string, provider: LocalProvider, key = localKey(provider)?.value): Promise<Listing> {
  return list(id, trimBaseURL(provider.baseURL), { headers: bearer(key), timeoutMs: PROBE_TIMEOUT_MS });
}

export function isKeyRejected(status: number | null): boolean {
  return status === 401 || status === 403;
}
