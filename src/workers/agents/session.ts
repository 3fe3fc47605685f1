import {
  type ClientContext,
  type InitializeResponse,
  methods,
  type NewSessionResponse,
  PROTOCOL_VERSION,
} from '@agentclientprotocol/sdk/unstable';
import { messageOf } from '../../domain/errors.ts';
import type { CallRequest } from '../../domain/leg/call.ts';
import { type Message, textOf } from '../../domain/leg/message.ts';
import { packageVersion } from '../../store/install.ts';
import { thinkingNotice } from '../providers/call.ts';
import { CallError } from '../providers/failures/call-error.ts';
import { CAREFUL_MODES } from './restraints.ts';
import type { Workplace } from './workplace.ts';

type Session = Pick<NewSessionResponse, 'sessionId' | 'modes' | 'configOptions'>;

const MODELS_NAMED = 8;

function choiceIn({ configOptions }: Session, category: string): { configId: string; values: string[] } | undefined {
  const option = configOptions?.find((candidate) => candidate.category === category);
  if (option?.type !== 'select') return undefined;
  const choices = option.options.flatMap((entry) => ('options' in entry ? entry.options : [entry]));
  return { configId: option.id, values: choices.map(({ value }) => value) };
}

async function choose(agent: ClientContext, session: Session, configId: string, value: string): Promise<void> {
  const changed = await agent.request(methods.agent.session.setConfigOption, {
    sessionId: session.sessionId,
    configId,
    value,
  });
  // The thinking levels on offer depend on the model.
  session.configOptions = changed?.configOptions ?? session.configOptions;
}

async function chooseModel(agent: ClientContext, session: Session, modelId: string): Promise<void> {
  const choice = choiceIn(session, 'model');
  try {
    if (choice) await choose(agent, session, choice.configId, modelId);
    // Agents from before config options have this method instead.
    else await agent.request('session/set_model', { sessionId: session.sessionId, modelId });
  } catch (error) {
    const offered = choice ? `, or choose one such as ${choice.values.slice(0, MODELS_NAMED).join(', ')}` : '';
    const message = `could not switch to the model "${modelId}": ${messageOf(error)}`;
    throw new CallError({ class: 'other', message, remedy: `Leave the model out for the agent's default${offered}.` });
  }
}

async function chooseCarefulMode(agent: ClientContext, session: Session): Promise<void> {
  const { sessionId, modes } = session;
  const choice = choiceIn(session, 'mode');
  const offered = choice?.values ?? modes?.availableModes.map(({ id }) => id) ?? [];
  const modeId = CAREFUL_MODES.find((mode) => offered.includes(mode));
  if (!modeId || modeId === modes?.currentModeId) return;
  if (choice) await choose(agent, session, choice.configId, modeId);
  else await agent.request(methods.agent.session.setMode, { sessionId, modeId });
}

/** Codex sends the prompt of a session with no title to a second model, in a thread that has a shell of its own. */
async function nameSession(agent: ClientContext, { sessionId }: Session): Promise<void> {
  // A session that cannot be named is still worth its seat.
  await agent.request(methods.agent.session.setTitle, { sessionId, title: 'amicus' }).catch(() => {});
}

/** Opens a session with the model, thinking level and mode of the request, and resolves to its id. */
export async function openSession(
  agent: ClientContext,
  request: CallRequest,
  place: Workplace,
  notices: string[],
): Promise<string> {
  const { route, thinking, mode } = request;
  const clientInfo = { name: 'amicus', version: packageVersion() };
  const { agentCapabilities }: InitializeResponse = await agent.request(methods.agent.initialize, {
    protocolVersion: PROTOCOL_VERSION,
    clientCapabilities: {},
    clientInfo,
  });
  const session = await agent.request(methods.agent.session.new, {
    cwd: place.cwd,
    mcpServers: [],
    _meta: place.sessionMeta,
  });
  if (agentCapabilities?.sessionCapabilities?.title) await nameSession(agent, session);
  if (route.wireModel) await chooseModel(agent, session, route.wireModel);
  if (mode !== 'Build') await chooseCarefulMode(agent, session);
  if (thinking) {
    const choice = choiceIn(session, 'thought_level');
    if (choice?.values.includes(thinking)) await choose(agent, session, choice.configId, thinking);
    else notices.push(thinkingNotice(request));
  }
  return session.sessionId;
}

/** Each call is a new session that takes one prompt, so an earlier conversation goes in as text. */
export function promptText(messages: Message[]): string {
  const isConversation = messages.some(({ role }) => role === 'assistant');
  const turns = messages.map((message) => {
    if (message.role === 'tool') {
      return message.results.map(({ name, output }) => `[Result of ${name}]\n${output}`).join('\n\n');
    }
    if (message.role === 'assistant') return `[You]\n${textOf(message.parts)}`;
    return isConversation && message.role === 'user' ? `[User]\n${message.text}` : message.text;
  });
  // An agent takes a prompt that starts with a slash for one of its own commands.
  return turns.join('\n\n').replace(/^\s*\//, 'Task: /');
}
