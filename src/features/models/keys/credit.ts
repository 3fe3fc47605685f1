import type { Credit } from '../../../domain/documents/spend/credit.ts';
import { isRecord } from '../../../domain/json.ts';
import { HOSTED } from '../../../domain/models/descriptors.ts';
import { loadConfig } from '../../../store/config/config.ts';
import { hostedBaseURL, hostedCredentials, hostedKey } from '../../../store/config/credentials.ts';
import { type GetOptions, getJson, type JsonAnswer } from '../catalog/http.ts';
import { authorized } from '../catalog/sources.ts';

const CREDIT_TIMEOUT_MS = 3000;

function dataOf(answer: JsonAnswer): Record<string, unknown> | undefined {
  return answer.status === 200 && isRecord(answer.body) && isRecord(answer.body.data) ? answer.body.data : undefined;
}

function dollars(value: unknown): number | null {
  return typeof value === 'number' ? value : null;
}

/** `answer` is OpenRouter's word on the key itself. */
export async function askOpenRouter(options: GetOptions): Promise<{ answer: JsonAnswer; credit: Credit | null }> {
  const ask = (path: string): Promise<JsonAnswer> => getJson(`${hostedBaseURL('openrouter')}/${path}`, options);
  const [answer, accountAnswer] = await Promise.all([ask('key'), ask('credits')]);
  const details = dataOf(answer);
  const account = dataOf(accountAnswer);
  if (!details) return { answer, credit: null };
  const bought = dollars(account?.total_credits);
  const used = dollars(account?.total_usage);
  // Only a management key may read the account. An ordinary key can get two zeros, whatever the account holds.
  const isKnown = bought !== null && used !== null && (bought > 0 || used > 0);
  const credit = {
    limit: dollars(details.limit),
    limitRemaining: dollars(details.limit_remaining),
    usage: dollars(details.usage),
    isFreeTier: details.is_free_tier === true,
    balance: isKnown ? bought - used : null,
  };
  return { answer, credit };
}

/** Null with no key, or when OpenRouter does not say within a few seconds. */
export async function openRouterCredit(): Promise<Credit | null> {
  if (!hostedKey('openrouter')) return null;
  const request = authorized(HOSTED.openrouter, hostedCredentials('openrouter', loadConfig()));
  return (await askOpenRouter({ ...request, timeoutMs: CREDIT_TIMEOUT_MS })).credit;
}
