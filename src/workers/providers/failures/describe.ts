import type { CallRequest, Failure } from '../../../domain/leg/call.ts';
import type { Route } from '../../../domain/route.ts';
import { formatDuration } from '../../../domain/text/format.ts';
import { oneLine, shorten } from '../../../domain/text/plain.ts';
import { CallError, wordsOf } from './call-error.ts';
import { affordableTokens, classify } from './classify.ts';
import { ProviderError } from './provider-error.ts';

const MAX_MESSAGE_CHARS = 500;

const WIDER_WINDOW: Record<string, string> = {
  llamacpp: 'start llama-server with a larger --ctx-size',
  lmstudio: 'load the model with a longer context in LM Studio',
  vllm: 'start vLLM with a larger --max-model-len',
  ollama: 'use a model with a longer context, and start Ollama with a larger OLLAMA_CONTEXT_LENGTH',
};

function remedyFor(
  { class: failureClass, retryAfterMs }: Failure,
  { provider, flavor, gateway }: Route,
): string | undefined {
  if (failureClass === 'auth') return `Set a working key with: amicus key ${provider} <key>`;
  if (failureClass === 'billing' || failureClass === 'output-cap') {
    return `Add credit or raise the quota at ${provider}, or use another provider's model.`;
  }
  if (failureClass === 'rate-limit' || failureClass === 'overload') {
    return retryAfterMs
      ? `Try again after the ${formatDuration(retryAfterMs)} that ${provider} asks for.`
      : 'Try again later.';
  }
  if (failureClass === 'context') {
    return `Send less material, or ${WIDER_WINDOW[flavor ?? ''] ?? 'use a model with a longer context'}.`;
  }
  if (failureClass === 'connection' && gateway === 'local') {
    return `Check the server with: amicus provider test ${provider}`;
  }
  return undefined;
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

/** The failure as the user sees it: one line that names the provider, holds no key, and says what to do. */
export function presentFailure(failure: Failure, route: Route, apiKey: string | undefined): Failure {
  const masked = apiKey ? failure.message.replaceAll(apiKey, '[key]') : failure.message;
  const remedy = failure.remedy ?? remedyFor(failure, route);
  const message = shorten(oneLine(`${route.provider} ${masked.slice(0, 4 * MAX_MESSAGE_CHARS)}`), MAX_MESSAGE_CHARS);
  return { ...failure, message, ...(remedy && { remedy }) };
}
