// Calls a program's own model. A function cannot be sent to a worker, so this runs in the program's thread.

import { messageOf } from '../../domain/errors.ts';
import { fieldsOf } from '../../domain/json.ts';
import type { CallControls, CallOutcome, CallRequest, Failure } from '../../domain/leg/call.ts';
import { asPricedModel, type CustomModel, type ModelReply, type ModelRequest } from '../../domain/leg/custom-model.ts';
import { textOf } from '../../domain/leg/message.ts';
import { maskSecrets } from '../../domain/mask-secrets.ts';
import { oneLine, shorten } from '../../domain/text/plain.ts';
import { knownSecrets } from '../../store/config/credentials.ts';

const NOTHING = { parts: [], truncated: false, tokens: null, reportedCost: null, ttftMs: null, notices: [] };

function failed(failure: Failure, billable: boolean): CallOutcome {
  return { ...NOTHING, failure, billable };
}

function messagesOf({ messages }: CallRequest): ModelRequest['messages'] {
  return messages.flatMap((message) =>
    message.role === 'tool'
      ? []
      : { role: message.role, content: 'text' in message ? message.text : textOf(message.parts) },
  );
}

const isAmount = (value: unknown): value is number => Number.isFinite(value) && Number(value) >= 0;

function outcomeOf(reply: unknown, model: string): CallOutcome {
  const { text, usage, cost, truncated }: Partial<ModelReply> =
    typeof reply === 'string' ? { text: reply } : fieldsOf(reply);
  const { inputTokens: input, outputTokens: output } = fieldsOf(usage);
  const hasText = typeof text === 'string' && text.trim() !== '';
  const remedy = 'Have its function return a string, { text } or a stream of strings';
  return {
    ...NOTHING,
    parts: hasText ? [{ type: 'text', text }] : [],
    failure: hasText ? null : { class: 'no-text', message: `${model} gave no text`, remedy },
    truncated: truncated === true,
    billable: true,
    tokens: isAmount(input) && isAmount(output) ? { input, output, reasoning: 0, cacheRead: 0, cacheWrite: 0 } : null,
    reportedCost: isAmount(cost) ? cost : null,
  };
}

/** Providers' SDKs put the HTTP status on their errors, as `status` or `statusCode`. */
function failureOf(error: unknown, model: string): CallOutcome {
  const { statusCode, status: given = statusCode } = fieldsOf(error);
  const status = typeof given === 'number' ? given : undefined;
  const kind = status === 429 ? 'rate-limit' : status !== undefined && status >= 500 ? 'server' : 'other';
  const cause = shorten(oneLine(maskSecrets(messageOf(error), knownSecrets())), 300);
  return failed({ class: kind, status, message: `${model} failed: ${cause}` }, status === undefined);
}

async function replyOf(model: CustomModel, request: CallRequest, { signal, onOutput }: CallControls): Promise<unknown> {
  const { role, maxOutputTokens, thinking } = request;
  const reply = await asPricedModel(model).generate({
    role,
    messages: messagesOf(request),
    maxOutputTokens,
    thinking,
    signal,
  });
  if (typeof reply !== 'object' || reply === null || !(Symbol.asyncIterator in reply)) return reply;
  let text = '';
  for await (const piece of reply) {
    if (signal.aborted) break;
    if (typeof piece !== 'string') throw new Error('its stream holds something other than strings');
    text += piece;
    onOutput({ kind: 'text', text: piece });
  }
  return text;
}

/** It settles as soon as the call is cut, whether or not the function heeds its signal. */
export function callCustomModel(
  model: CustomModel,
  request: CallRequest,
  controls: CallControls,
): Promise<CallOutcome> {
  const name = request.route.model;
  return new Promise((resolve) => {
    // The leg then says so in a notice, and calls again without them.
    if (request.tools?.length)
      return resolve(failed({ class: 'tools-rejected', message: `${name} takes no tools` }, false));
    const cut = (): void => resolve(failed({ class: 'cut', message: `The call to ${name} was cut` }, true));
    if (controls.signal.aborted) return cut();
    controls.signal.addEventListener('abort', cut, { once: true });
    replyOf(model, request, controls).then(
      (reply) => resolve(outcomeOf(reply, name)),
      (error: unknown) => resolve(failureOf(error, name)),
    );
  });
}
