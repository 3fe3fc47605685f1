import {
  type CallControls,
  type CallOutcome,
  type CallRequest,
  type Failure,
  REFUSALS,
} from '../../domain/leg/call.ts';
import { descriptorOf, type WireFormat } from '../../domain/models/descriptors.ts';
import type { Credentials, Route } from '../../domain/route.ts';
import { firstSettings, type Lessons, sendAdapting } from './adapt.ts';
import type { Call, Wire } from './call.ts';
import { callChat } from './chat/chat.ts';
import { describeError, presentFailure } from './failures/describe.ts';
import { Reply } from './reply.ts';

/** Each is loaded only when it is called, since a provider's library is slow to load. */
const WIRES: Record<WireFormat, () => Promise<Wire>> = {
  chat: async () => callChat,
  ollama: async () => (await import('./chat/ollama.ts')).callOllama,
  responses: async () => (await import('./sdk/openai.ts')).callResponses,
  anthropic: async () => (await import('./sdk/anthropic.ts')).callAnthropic,
  google: async () => (await import('./sdk/google.ts')).callGoogle,
};

async function loadWire(route: Route): Promise<Wire> {
  if (route.gateway === 'agent') return (await import('../agents/call-agent.ts')).callAgent;
  return WIRES[descriptorOf(route).wire(route)]();
}

async function attempt(call: Call, lessons: Lessons): Promise<Failure | null> {
  const { request, reply, signal } = call;
  try {
    await sendAdapting(await loadWire(request.route), call, lessons);
  } catch (error) {
    const failure: Failure = signal.aborted
      ? { class: 'cut', message: 'was cut off by amicus.' }
      : describeError(error, request);
    // A gateway that has sent its 200 early can refuse only inside the stream. No model has worked on that call.
    if (REFUSALS.includes(failure.class) && !reply.hasOutput && !reply.tokens) reply.billable = false;
    // Once the finish reason is in, a lost connection takes only the usage with it.
    const lostConnection = failure.class === 'cut' || failure.class === 'connection';
    if (!reply.ending || !lostConnection) return failure;
  }
  return reply.flaw(call.settings.cap);
}

/** One attempt. It never rejects: a failure or an abort comes back as an outcome, with what had arrived. */
export async function callModel(
  request: CallRequest,
  credentials: Credentials,
  controls: CallControls,
  lessons: Lessons = new Map(),
): Promise<CallOutcome> {
  const reply = new Reply(controls.onOutput);
  // Closes the connection however the attempt ends, so that no provider goes on generating for nobody.
  const over = new AbortController();
  const stop = (): void => over.abort();
  if (controls.signal.aborted) stop();
  controls.signal.addEventListener('abort', stop);

  const settings = firstSettings(request, lessons);
  const failure = await attempt({ request, settings, credentials, signal: over.signal, reply }, lessons);
  controls.signal.removeEventListener('abort', stop);
  if (failure) stop();
  return reply.outcome(failure && presentFailure(failure, request.route, credentials));
}
