import type { CallControls, CallOutcome, CallRequest, Failure } from '../../domain/leg/call.ts';
import type { Credentials, Route } from '../../domain/route.ts';
import { type Call, thinkingNotice, type Wire } from './call.ts';
import { callChat } from './chat/chat.ts';
import { withoutRejectedSetting } from './failures/classify.ts';
import { causesOf, describeError, presentFailure } from './failures/describe.ts';
import { ProviderError } from './failures/provider-error.ts';
import { Reply } from './reply.ts';

/** A gateway that stands in for OpenAI is sure to have Chat Completions, but some models exist only on Responses. */
function speaksResponses({ baseURL, wireModel }: Route): boolean {
  return /^https:\/\/([\w-]+\.)?api\.openai\.com\//.test(baseURL) || /codex|-pro\b|deep-research/.test(wireModel);
}

async function loadWire(route: Route): Promise<Wire> {
  if (route.gateway === 'agent') return (await import('../agents/call-agent.ts')).callAgent;
  if (route.flavor === 'ollama') return (await import('./chat/ollama.ts')).callOllama;
  if (route.gateway !== 'direct') return callChat;
  if (route.provider === 'anthropic') return (await import('./sdk/anthropic.ts')).callAnthropic;
  if (route.provider === 'google') return (await import('./sdk/google.ts')).callGoogle;
  if (route.provider === 'openai' && speaksResponses(route)) return (await import('./sdk/openai.ts')).callResponses;
  return callChat;
}

/** A rejected request costs nothing, so a seat is not lost over a setting that it can do without. */
async function sendLeniently(wire: Wire, call: Call): Promise<void> {
  try {
    await wire(call);
  } catch (error) {
    const { request, reply, settings: tried } = call;
    const rejection = reply.billable ? undefined : causesOf(error).find((cause) => cause instanceof ProviderError);
    const settings = rejection && withoutRejectedSetting(rejection, tried);
    if (!settings) throw error;
    if (settings.thinking !== tried.thinking) reply.notices.push(thinkingNotice(request));
    await sendLeniently(wire, { ...call, settings });
  }
}

async function attempt(call: Call): Promise<Failure | null> {
  const { request, reply, signal } = call;
  try {
    await sendLeniently(await loadWire(request.route), call);
  } catch (error) {
    const failure: Failure = signal.aborted
      ? { class: 'cut', message: 'was cut off by amicus.' }
      : describeError(error, request);
    // Once the finish reason is in, a lost connection takes only the usage with it.
    const lostConnection = failure.class === 'cut' || failure.class === 'connection';
    if (!reply.ending || !lostConnection) return failure;
  }
  return reply.flaw(request.maxOutputTokens);
}

/** One attempt. It never rejects: a failure or an abort comes back as an outcome, with what had arrived. */
export async function callModel(
  request: CallRequest,
  credentials: Credentials,
  controls: CallControls,
): Promise<CallOutcome> {
  const { route, thinking } = request;
  const capField = route.provider === 'openai' ? 'max_completion_tokens' : 'max_tokens';
  const reply = new Reply(controls.onOutput);
  // Closes the connection however the attempt ends, so that no provider goes on generating for nobody.
  const over = new AbortController();
  const stop = (): void => over.abort();
  if (controls.signal.aborted) stop();
  controls.signal.addEventListener('abort', stop);

  const settings = { thinking, streamReasoning: true, capField } as const;
  const failure = await attempt({ request, settings, credentials, signal: over.signal, reply });
  controls.signal.removeEventListener('abort', stop);
  if (failure) stop();
  return reply.outcome(failure && presentFailure(failure, route, credentials.apiKey));
}
