import type { Credit } from '../../../domain/documents/spend/credit.ts';
import { isRecord } from '../../../domain/json.ts';
import { hostedBaseURL, hostedKey } from '../../../store/config/credentials.ts';
import { bearer, getJson, type JsonAnswer } from '../catalog/http.ts';

const CREDIT_TIMEOUT_MS = 3000;

function dataOf(answer: JsonAnswer): Record<string, unknown> | undefined {
  return answer.status === 200 && isRecord(answer.body) && isRecord(answer.body.data) ? answer.body.data : undefined;
}

function dollars(value: unknown): number | null {
  return typeof value === 'number' ? value : null;
}

/** `answer` is OpenRouter's word on the key itself. */
export async function askOpenRouter(
  key: string,
  timeoutMs: number,
): Promise<{ answer: JsonAnswer; credit: Credit | null }> {
  const ask = (path: string): Promise<JsonAnswer> =>
    getJson(`${hostedBaseURL('openrouter')}/${path}`, { headers: bearer(key), timeoutMs });
  const [answer, accountAnswer] = await Promise.all([ask('key'), ask('credits')]);
  const details = dataOf(answer);
  const account = dataOf(accountAnswer);
  if (!details) return { answer, credit: null };
  const bought = dollars(account?.total_credits);
  const used = dollars(account?.total_usage);
  const credit = {
    limit: dollars(details.limit),
    limitRemaining: dollars(details.limit_remaining),
    usage: dollars(details.usage),
    isFreeTier: details.is_free_tier === true,
    balance: bought === null || used === null ? null : bought - used,
  };
  return { answer, credit };
}

/** Null with no key, or when OpenRouter does not say within a few seconds. */
export async function openRouterCredit(): Promise<Credit | null> {
  const key = hostedKey('openrouter');
  return key ? (await askOpenRouter(key.value, CREDIT_TIMEOUT_MS)).credit : null;
}
