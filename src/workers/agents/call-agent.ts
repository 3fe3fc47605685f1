import { setTimeout as sleep } from 'node:timers/promises';
import {
  type ClientContext,
  client,
  methods,
  type PromptResponse,
  RequestError,
} from '@agentclientprotocol/sdk/unstable';
import { maskSecrets } from '../../domain/mask-secrets.ts';
import { knownSecrets } from '../../store/config/credentials.ts';
import type { Call } from '../providers/call.ts';
import { CallError } from '../providers/failures/call-error.ts';
import { type AgentProcess, startAgent } from './agent-process.ts';
import { openSession, promptText } from './session.ts';
import { Turn } from './turn.ts';
import { openWorkplace, type Workplace } from './workplace.ts';

const AUTH_REQUIRED = -32_000;
const EXIT_GRACE_MS = 1000;
const MAX_FOLLOW_UPS = 3;
const AFTER_REFUSAL =
  'That action was refused: you may only read the project. Do not try it again. Give your whole answer now, in the form that was asked for.';

/** Some agents end their turn when a request is refused, so they are asked to go on. */
async function runTurn(agent: ClientContext, sessionId: string, firstPrompt: string, turn: Turn): Promise<void> {
  for (let followUps = 0; ; followUps++) {
    const refusalsBefore = turn.refusals;
    const prompt = [{ type: 'text' as const, text: followUps === 0 ? firstPrompt : AFTER_REFUSAL }];
    const response: PromptResponse = await agent.request(methods.agent.session.prompt, { sessionId, prompt });
    turn.count(response);
    const endedByRefusal = response.stopReason === 'cancelled' && turn.refusals > refusalsBefore;
    if (!endedByRefusal || followUps === MAX_FOLLOW_UPS) return turn.finish(response);
  }
}

function converse({ request, reply, signal }: Call, place: Workplace, { stream, gone }: AgentProcess): Promise<void> {
  const turn = new Turn(request, place, reply);
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason));
    void gone.then((failure) => reject(new CallError(failure)));
    client({ name: 'amicus' })
      .onRequest(methods.client.session.requestPermission, ({ params }) => turn.answer(params))
      .onNotification(methods.client.session.update, ({ params }) => {
        try {
          turn.read(params.update);
        } catch (error) {
          reject(error);
        }
      })
      .connectWith(stream, async (agent) => {
        const sessionId = await openSession(agent, request, place, reply.notices);
        reply.billable = true;
        const messages = request.messages.map((message) =>
          message.role === 'system' ? { ...message, text: place.toCopyPaths(message.text) } : message,
        );
        await runTurn(agent, sessionId, promptText(messages), turn);
      })
      .then(resolve, async (error: unknown) => {
        // A pipe that closes tells less than the exit that follows it.
        if (!(error instanceof RequestError || error instanceof CallError)) await sleep(EXIT_GRACE_MS);
        reject(error);
      });
  });
}

function describeAgentError(
  { code, message, data }: RequestError,
  place: Workplace,
  mask: (text: string) => string,
): CallError {
  const words = mask(data ? `${message} ${JSON.stringify(data)}` : message);
  if (code !== AUTH_REQUIRED) return new CallError({ class: 'other', message: `answered with an error: ${words}` });
  const ifHidden = ' If it is signed in, add the place of its sign-in to sandbox.agentPaths in config.json.';
  const remedy = `Start that agent in a terminal and sign in, then try again.${place.isConfined ? ifHidden : ''}`;
  return new CallError({ class: 'auth', message: `is not signed in: ${words}`, remedy });
}

async function runAgent(call: Call, place: Workplace): Promise<void> {
  const { request, reply } = call;
  const ownSecrets = Object.entries(place.command.env ?? {}).filter(([name]) => /key|token|secret/i.test(name));
  const mask = (text: string): string =>
    maskSecrets(text, [...knownSecrets(), ...ownSecrets.map(([, value]) => value)]);
  const agent = startAgent(request.route.provider, place.command, { cwd: place.cwd, env: place.env }, mask);
  try {
    await converse(call, place, agent);
  } catch (error) {
    await agent.end(0);
    throw error instanceof RequestError ? describeAgentError(error, place, mask) : error;
  }
  await agent.end(EXIT_GRACE_MS);
  // An agent whose model cannot be reached may end its turn as usual, and say why only on standard error.
  const flaw = reply.flaw(request.maxOutputTokens);
  if (flaw?.class === 'no-text' && agent.lastWords()) {
    throw new CallError({ ...flaw, message: `${flaw.message} On standard error it said: ${agent.lastWords()}` });
  }
}

/** Runs a coding agent for one prompt over the Agent Client Protocol. No process or copy outlives the call. */
export async function callAgent(call: Call): Promise<void> {
  const { request, credentials, signal, reply } = call;
  if (!credentials.agent) {
    const remedy = 'Add it under "agents" in config.json.';
    throw new CallError({ class: 'other', message: 'is not an agent that amicus knows.', remedy });
  }
  signal.throwIfAborted();
  const place = await openWorkplace(request, credentials.agent, signal);
  try {
    signal.throwIfAborted();
    await runAgent(call, place);
  } finally {
    // A path can be split between two chunks, so only the whole text can be mapped.
    for (const part of reply.parts) if (part.type !== 'tool-call') part.text = place.toProjectPaths(part.text);
    await place.close();
  }
}
