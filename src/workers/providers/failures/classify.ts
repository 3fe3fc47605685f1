import type { CallRequest, FailureClass } from '../../../domain/leg/call.ts';
import { descriptorOf } from '../../../domain/models/descriptors.ts';
import type { ProviderError } from './provider-error.ts';

// These say more than the status beside them: a spent quota comes as 429, and Google's bad key as 400.
// An error can have several, and the first here wins.
const CLASS_BY_CODE = new Map<string, FailureClass>([
  // OpenRouter's 402 for credit that it holds for running calls, and frees when they end.
  ['in_flight_budget_exhausted', 'rate-limit'],
  ['enforced_spend_limit_reached', 'billing'],
  ['budget_exceeded', 'billing'],
  ['insufficient_quota', 'billing'],
  ['exceeded_current_quota_error', 'billing'],
  ['billing_error', 'billing'],
  ['billing_hard_limit_reached', 'billing'],
  ['api_key_invalid', 'auth'],
  ['invalid_api_key', 'auth'],
  ['authentication_error', 'auth'],
  ['context_length_exceeded', 'context'],
  ['exceed_context_size_error', 'context'],
  ['request_too_large', 'context'],
  ['content_filter', 'refusal'],
  ['invalid_prompt', 'refusal'],
  ['overloaded_error', 'overload'],
  ['server_is_overloaded', 'overload'],
  ['capacity_exceeded', 'overload'],
  ['throttlingexception', 'rate-limit'],
  ['rate_limit_error', 'rate-limit'],
  ['rate_limit_exceeded', 'rate-limit'],
  ['resource_exhausted', 'rate-limit'],
]);

const CLASS_BY_STATUS: Record<number, FailureClass> = {
  401: 'auth',
  402: 'billing',
  403: 'auth',
  408: 'connection',
  413: 'context',
  429: 'rate-limit',
  503: 'overload',
  529: 'overload',
};

export const TOO_LONG =
  /context (length|window|size)|maximum context|prompt is too long|input token count|too many tokens/i;
export const NO_SUPPORT =
  /not support|unsupported|no endpoints|not allowed|not permitted|requires|unrecognized|unknown/i;
/** xAI and others say this with a 429 or a 403, and with no code of its own. */
const NO_CREDIT = /used all available credits|spending limit|insufficient (?:account )?(?:balance|credit|funds)/i;
const NAMES_SCHEMA = /response_format|json[_ ]?schema|grammar|guided_|structured output/i;
/** OpenAI has a code for each of its usage policies, such as `bio_policy`. */
const POLICY_CODE = /_policy(?:_violation)?$/;

/** OpenRouter names the figure in its message alone. */
export function affordableTokens(error: ProviderError): number | undefined {
  return Number(/can only afford (\d+)/.exec(error.message)?.[1]) || undefined;
}

/** A request that is by itself over the limit on tokens per minute, so that no wait would help. */
export function oversizedRequest({ message }: ProviderError): { limit: number; requested: number } | undefined {
  const sizes = /request too large.*?limit (\d+), requested ~?(\d+)/is.exec(message);
  return sizes ? { limit: Number(sizes[1]), requested: Number(sizes[2]) } : undefined;
}

function isDailyQuota({ details }: ProviderError): boolean {
  const violations = details.flatMap((detail) => detail?.violations ?? []);
  return violations.some((violation) => /PerDay/.test(violation?.quotaId ?? ''));
}

export function isBadRequest({ status }: ProviderError): boolean {
  return status === 400 || status === 422;
}

/** No field tells these apart, so their words do. None of them leads to a backoff or a fallback. */
function classifyRejection(
  error: ProviderError,
  { tools, responseSchema, route }: CallRequest,
): FailureClass | undefined {
  const { message, fields } = error;
  const refusesTools = fields.param === 'tools' || (/tool|function call/i.test(message) && NO_SUPPORT.test(message));
  if (isBadRequest(error) && /credit balance|usage limits/i.test(message)) return 'billing';
  if (isBadRequest(error) && TOO_LONG.test(message)) return 'context';
  if (tools?.length && refusesTools) return 'tools-rejected';
  const hadSchema = responseSchema && descriptorOf(route).quirks.replySchema;
  return hadSchema && NAMES_SCHEMA.test(`${fields.param} ${message}`) ? 'format-rejected' : undefined;
}

export function classify(error: ProviderError, request: CallRequest): FailureClass {
  const { status, codes, fields } = error;
  if (isDailyQuota(error) || error.message.includes('enforced_spend_limit_reached')) return 'billing';
  if ((status === 429 || status === 403) && NO_CREDIT.test(error.message)) return 'billing';
  if (oversizedRequest(error)) return 'context';
  const byCode = [...CLASS_BY_CODE].find(([code]) => codes.includes(code))?.[1];
  if (status === 402 && byCode !== 'rate-limit' && affordableTokens(error)) return 'output-cap';
  if ((status === 403 && fields.metadata?.reasons) || codes.some((code) => POLICY_CODE.test(code))) return 'refusal';
  // Some gateways throttle with a 403. Only a passing refusal says when to come back.
  if (!byCode && status === 403 && error.retryAfterMs !== undefined) return 'rate-limit';
  const known = byCode ?? CLASS_BY_STATUS[status ?? 0] ?? classifyRejection(error, request);
  if (known) return known;
  if (status !== undefined) return status >= 500 ? 'server' : 'other';
  return codes.includes('invalid_request_error') ? 'other' : 'server';
}
