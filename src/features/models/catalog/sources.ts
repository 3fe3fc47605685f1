import type { LocalProvider } from '../../../domain/config/config.ts';
import type { CatalogModel } from '../../../domain/documents/setup/model-catalog.ts';
import { AmicusError } from '../../../domain/errors.ts';
import {
  descriptorOf,
  HOSTED,
  type HostedProvider,
  type ProviderDescriptor,
} from '../../../domain/models/descriptors.ts';
import { trimBaseURL } from '../../../domain/models/providers.ts';
import type { Credentials } from '../../../domain/route.ts';
import { loadConfig } from '../../../store/config/config.ts';
import { hostedBaseURL, hostedCredentials, localCredentials, withToken } from '../../../store/config/credentials.ts';
import { type GetOptions, getJson } from './http.ts';
import { nextPageQuery, readListing } from './listing.ts';

const HOSTED_TIMEOUT_MS = 10_000;
const PROBE_TIMEOUT_MS = 2000;
const MAX_PAGES = 20;

/** `status` is null when nothing answered. */
export type Listing =
  { models: CatalogModel[] } | { models: null; status: number | null; problem: string; hint?: string };

/** The headers and query with which a provider is asked for anything but a completion. */
export function authorized(
  { keyHeaders }: ProviderDescriptor,
  { apiKey, headers, query }: Credentials,
): Pick<GetOptions, 'headers' | 'query'> {
  return { headers: { ...(apiKey && keyHeaders(apiKey)), ...headers }, query };
}

/** A variable that is not set, or a token command that fails, is one more reason for having no list. */
function withoutCredentials(error: unknown): Listing {
  if (!(error instanceof AmicusError) || error.code !== 'MISSING_KEY') throw error;
  return { models: null, status: null, problem: error.message.replace(/\.$/, ''), hint: error.hint ?? undefined };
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

export async function listHosted(provider: HostedProvider, holdMs?: number): Promise<Listing> {
  const descriptor = HOSTED[provider];
  try {
    const credentials = hostedCredentials(provider, loadConfig());
    const apiKey = descriptor.listing === 'public' ? undefined : credentials.apiKey;
    const options = { ...authorized(descriptor, { ...credentials, apiKey }), timeoutMs: HOSTED_TIMEOUT_MS, holdMs };
    return await list(provider, hostedBaseURL(provider), options);
  } catch (error) {
    return withoutCredentials(error);
  }
}

/** `key` stands in for the provider's saved one. */
export async function listLocal(id: string, provider: LocalProvider, key?: string): Promise<Listing> {
  try {
    const credentials = { ...(await withToken(id, localCredentials(id, provider))), ...(key && { apiKey: key }) };
    // A server nearby answers at once or not at all. One behind TLS can be far away.
    const timeoutMs = /^https:/i.test(provider.baseURL) ? HOSTED_TIMEOUT_MS : PROBE_TIMEOUT_MS;
    return await list(id, trimBaseURL(provider.baseURL), {
      ...authorized(descriptorOf(provider), credentials),
      timeoutMs,
    });
  } catch (error) {
    return withoutCredentials(error);
  }
}

export function isKeyRejected(status: number | null, descriptor?: ProviderDescriptor): boolean {
  return status === 401 || status === 403 || status === descriptor?.badKeyStatus;
}

/** What to do when a provider turns a request away. `ofKey` is the advice for one that takes a key alone. */
export function keyHint(id: string, { tokenCommand, headers }: LocalProvider, ofKey: string): string {
  if (tokenCommand) return `Sign in again, and check providers.${id}.tokenCommand in config.json.`;
  return headers ? `Check providers.${id}.headers in config.json. ${ofKey}` : ofKey;
}
