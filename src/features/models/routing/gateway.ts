import { AmicusError } from '../../../domain/errors.ts';
import type { HostedProvider } from '../../../domain/models/descriptors.ts';
import { HOSTED, isHosted } from '../../../domain/models/descriptors.ts';
import { option } from '../../../domain/options/options.ts';
import { type Phrase, phrase } from '../../../domain/phrase.ts';
import type { GatewayChoice } from '../../../domain/route.ts';
import type { HostedTarget } from './target.ts';

type Refusal =
  | 'no_openrouter_route'
  | 'no_local_key'
  | 'local_endpoint_unreachable'
  | 'model_not_found'
  | 'gateway_conflict'
  | 'no_openrouter_key'
  | 'no_direct_integration'
  | 'no_direct_key'
  | 'direct_unavailable'
  | 'openrouter_unavailable'
  | 'no_key_for_vendor';

/** The reason stands in the message, for scripts to match. */
export function refusal(reason: Refusal, cause: string, hint: Phrase): AmicusError {
  return new AmicusError(reason.includes('_key') ? 'MISSING_KEY' : 'BAD_MODEL', `${cause} [${reason}].`, hint);
}

function keyHint(provider: HostedProvider): string {
  return `Run amicus key ${provider}, or set ${HOSTED[provider].keyNames[0]}.`;
}

export interface GatewayPolicy {
  gateway: GatewayChoice;
  prefer: 'direct' | 'openrouter';
  hasKey(provider: HostedProvider): boolean;
}

export function chooseProvider(input: string, { vendor, forced }: HostedTarget, policy: GatewayPolicy): HostedProvider {
  const direct = !forced && isHosted(vendor) ? vendor : undefined;
  if (policy.gateway === 'direct') {
    const hint = phrase`Leave out ${option('gateway', 'direct')}, or choose a model from Google, OpenAI, Anthropic or DeepSeek.`;
    if (forced) throw refusal('gateway_conflict', `${input} is an OpenRouter id, but the gateway is direct`, hint);
    if (!direct) throw refusal('no_direct_integration', `${input} can be reached only through OpenRouter`, hint);
    if (policy.hasKey(direct)) return direct;
    throw refusal('no_direct_key', `${input} needs a key for ${HOSTED[direct].name}`, keyHint(direct));
  }
  if (!direct || policy.gateway === 'openrouter') {
    if (policy.hasKey('openrouter')) return 'openrouter';
    throw refusal('no_openrouter_key', `${input} needs a key for OpenRouter`, keyHint('openrouter'));
  }
  const order: HostedProvider[] = policy.prefer === 'direct' ? [direct, 'openrouter'] : ['openrouter', direct];
  const keyed = order.find(policy.hasKey);
  if (keyed) return keyed;
  throw refusal(
    'no_key_for_vendor',
    `${input} needs a key for ${HOSTED[direct].name} or OpenRouter`,
    `Run amicus key ${direct} or amicus key openrouter, or set ${HOSTED[direct].keyNames[0]} or OPENROUTER_API_KEY.`,
  );
}
