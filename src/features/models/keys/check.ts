import type { Credit } from '../../../domain/documents/spend/credit.ts';
import { HOSTED, HOSTED_PROVIDERS, type HostedProvider } from '../../../domain/models/descriptors.ts';
import { loadConfig } from '../../../store/config/config.ts';
import { hostedBaseURL, hostedCredentials, hostedKey } from '../../../store/config/credentials.ts';
import { getJson } from '../catalog/http.ts';
import { authorized, isKeyRejected } from '../catalog/sources.ts';
import { askOpenRouter } from './credit.ts';

const CHECK_TIMEOUT_MS = 8000;

export interface KeyCheck {
  provider: HostedProvider;
  outcome: 'valid' | 'rejected' | 'unchecked';
  /** Why it is not known to be valid. */
  problem: string | null;
  credit: Credit | null;
}

/** Asks the provider, at no cost. Its answer is never repeated, because some quote the key. */
export async function checkKey(provider: HostedProvider, key: string): Promise<KeyCheck> {
  const credentials = { ...hostedCredentials(provider, loadConfig()), apiKey: key };
  const options = { ...authorized(HOSTED[provider], credentials), timeoutMs: CHECK_TIMEOUT_MS };
  // OpenRouter lists its models for any key, or none.
  const { answer, credit } =
    provider === 'openrouter'
      ? await askOpenRouter(options)
      : { answer: await getJson(`${hostedBaseURL(provider)}/models`, options), credit: null };
  if (answer.status === 200) return { provider, outcome: 'valid', problem: null, credit };
  if (answer.status === null) return { provider, outcome: 'unchecked', problem: answer.problem, credit };
  const rejected = isKeyRejected(answer.status, HOSTED[provider]);
  return {
    provider,
    outcome: rejected ? 'rejected' : 'unchecked',
    problem: `it answered HTTP ${answer.status}`,
    credit,
  };
}

export async function checkKnownKeys(): Promise<KeyCheck[]> {
  const checks = HOSTED_PROVIDERS.flatMap((provider) => {
    const key = hostedKey(provider);
    return key ? checkKey(provider, key.value) : [];
  });
  return Promise.all(checks);
}
