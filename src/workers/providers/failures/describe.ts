import type { CallRequest, Failure } from '../../../domain/leg/call.ts';
import { descriptorOf } from '../../../domain/models/descriptors.ts';
import type { Credentials, Route } from '../../../domain/route.ts';
import { formatDuration } from '../../../domain/text/format.ts';
import { oneLine, shorten } from '../../../domain/text/plain.ts';
import { CallError, wordsOf } from './call-error.ts';
import { affordableTokens, classify, oversizedRequest } from './classify.ts';
import { ProviderError } from './provider-error.ts';

const MAX_MESSAGE_CHARS = 500;
const SHORT_SECRET_CHARS = 8;

function remedyFor(
  { class: failureClass, status, retryAfterMs }: Failure,
  route: Route,
  { apiKey, headers = {} }: Credentials,
): string | undefined {
  const { provider, gateway } = route;
  if (failureClass === 'auth') {
    const settings = `the headers or the token command of providers.${provider} in config.json`;
    const newKey = `Set a working key with: amicus key ${provider} <key>`;
    if (Object.keys(headers).length === 0) return newKey;
    return apiKey ? `${newKey}, or check ${settings}.` : `Check ${settings}.`;
  }
  if (failureClass === 'billing' || failureClass === 'output-cap') {
    return `Add credit or raise the quota at ${provider}, or use another provider's model.`;
  }
  if (failureClass === 'rate-limit' || failureClass === 'overload' || failureClass === 'server') {
    return retryAfterMs
      ? `Wait the ${formatDuration(retryAfterMs)} that ${provider} asks for, and ask again.`
      : 'Wait a while, and ask again.';
  }
  if (failureClass === 'context') {
    return `Send less material, or ${descriptorOf(route).widerWindow ?? 'use a model with a longer context'}.`;
  }
  if ((failureClass === 'connection' || status === 404) && gateway === 'local') {
    return `Check the server with: amicus provider test ${provider}`;
  }
  if (failureClass === 'connection') return 'Check the network, and try again.';
  if (status === 404) return `Check that ${provider} offers this model to your account.`;
  if (failureClass === 'no-text' || failureClass === 'refusal') return 'Ask again, or use another model.';
  return status === undefined ? undefined : `Change what ${provider} objects to, or use another model.`;
}

function describeProviderError(error: ProviderError, request: CallRequest): Failure {
  const { status, retryAfterMs, fields } = error;
  const failureClass = classify(error, request);
  const sizes = fields.n_ctx && `the prompt has ${fields.n_prompt_tokens} tokens, and the window holds ${fields.n_ctx}`;
  const words = sizes || error.message || error.codes[0] || 'no reason given';
  return {
    class: failureClass,
    message: `${status ? `answered ${status}` : 'sent an error'}: ${words}`,
    ...(status !== undefined && { status }),
    ...(retryAfterMs !== undefined && { retryAfterMs }),
    ...(oversizedRequest(error) && {
      remedy: `Send less material, or raise your plan's tokens per minute at ${request.route.provider}.`,
    }),
    ...(failureClass === 'output-cap' && { affordableTokens: affordableTokens(error) }),
  };
}

/** The error and its causes, outermost first. The provider libraries wrap what our transport throws. */
export function causesOf(error: unknown): unknown[] {
  const causes = [error];
  for (let link = error; link instanceof Error && link.cause && !causes.includes(link.cause); link = link.cause) {
    causes.push(link.cause);
  }
  return causes;
}

export function describeError(error: unknown, request: CallRequest): Failure {
  const causes = causesOf(error);
  for (const cause of causes) {
    if (cause instanceof CallError) return cause.failure;
    if (cause instanceof ProviderError) return describeProviderError(cause, request);
  }

  return { class: 'other', message: `failed: ${wordsOf(causes.at(-1))}` };
}

/** A server may quote what it was sent. A short value is masked only as a whole word, to leave the rest readable. */
function withoutSecrets(text: string, { apiKey = '', secrets = [] }: Credentials): string {
  const forms = [apiKey, ...secrets].flatMap((secret) => (secret ? [secret, encodeURIComponent(secret)] : []));
  return forms
    .sort((a, b) => b.length - a.length)
    .reduce((rest, secret) => {
      if (secret.length >= SHORT_SECRET_CHARS) return rest.replaceAll(secret, '[key]');
      return rest.replace(new RegExp(`(?<!\\w)${secret.replace(/\W/g, '\\$&')}(?!\\w)`, 'g'), '[key]');
    }, text);
}

/** The failure as the user sees it: one line that names the provider, holds no key, and says what to do. */
export function presentFailure(failure: Failure, route: Route, credentials: Credentials): Failure {
  const masked = withoutSecrets(failure.message, credentials);
  const remedy = failure.remedy ?? remedyFor(failure, route, credentials);
  const message = shorten(oneLine(`${route.provider} ${masked.slice(0, 4 * MAX_MESSAGE_CHARS)}`), MAX_MESSAGE_CHARS);
  return { ...failure, message, ...(remedy && { remedy }) };
}
