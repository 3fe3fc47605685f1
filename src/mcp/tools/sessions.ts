import * as z from 'zod';
import { badArgs } from '../../domain/errors.ts';
import { WINDOW_POSITIONS } from '../../domain/leg/session-choices.ts';
import { AGENT_MODES } from '../../domain/leg/tools.ts';
import { packReference } from '../../features/hosts/agent-paths.ts';
import { getStatus, locate } from '../../features/observe/status.ts';
import type { Caller } from '../caller.ts';
import { launchDetached } from '../launch/detach.ts';
import type { Launched, SessionRequest } from '../launch/messages.ts';
import { DELEGATES, defineTool, optionalFlag, optionalNumber, optionalText, type Reply } from '../tool.ts';
import { bench, briefed, conversation, FOLLOW, gateway, labelled, minutes, spending } from './parameters.ts';

const session = { noUi: optionalFlag.describe('No window: the answer ends it'), timeout: minutes, ...spending };
const context = { contextTurns: optionalNumber, contextMaxTokens: optionalNumber };

function nextStep(window: Launched['window']): string {
  if (!window) return `It runs in the background. ${FOLLOW}`;
  const where = window.opened
    ? `Its window is open, at ${window.url}`
    : `No window opened, as there is no display or browser. Give the user this address: ${window.url}`;
  return `${where} . The session ends when the user presses Fold; then call amicus_read. For an answer with no user, abort it and pass noUi.`;
}

async function launchSession(request: SessionRequest, project: string, caller: Caller): Promise<Reply> {
  const { run, window, notices } = await launchDetached({ ...request, project }, caller);
  const mode = window ? 'interactive' : 'headless';
  const ack = { taskId: run?.id, status: 'running', mode, message: nextStep(window) };
  const shown = window && { windowUrl: window.url, windowOpened: window.opened };
  return [JSON.stringify({ schemaVersion: 2, type: 'run', ...ack, ...shown }), ...notices];
}

function waveAck({ run, notices }: Launched): Reply {
  const ack = { waveId: run?.id, taskIds: run?.taskIds, status: 'running', mode: 'headless', message: FOLLOW };
  return [JSON.stringify({ schemaVersion: 2, type: 'wave', ...ack }), ...notices];
}

const start = defineTool({
  name: 'start',
  description:
    'Give a task to one other model, in a window that the user folds when done, or headless with noUi. Returns a taskId at once.',
  annotations: DELEGATES,
  input: z.object({
    prompt: z.string(),
    model: optionalText.describe('Alias or vendor/model; see amicus_guide'),
    agent: z
      .enum(AGENT_MODES)
      .optional()
      .describe(
        'Plan only reads. Chat (window default) asks first. Build (noUi default) edits and runs commands unasked',
      ),
    ...session,
    gateway,
    ...briefed,
    ...context,
    contextSince: optionalText.describe('As in 30m, 2h, 1d'),
    windowPosition: z.enum(WINDOW_POSITIONS).optional(),
    ...labelled,
  }),
  async run({ project: given, timeout, parentSession, windowPosition, pack, ...rest }, caller) {
    const project = await caller.project(given);
    const settings = { timeoutMinutes: timeout, pack: packReference(pack, project) };
    const options = { ...rest, ...settings, ...conversation(parentSession, caller) };
    return launchSession({ kind: 'start', options, position: windowPosition }, project, caller);
  },
});

const fanout = defineTool({
  name: 'fanout',
  description: 'Give one prompt to several models in parallel, headless. Returns a waveId at once.',
  annotations: DELEGATES,
  input: z.object({
    prompt: z.string(),
    ...bench,
    agent: z.enum(['Plan', 'Build']).optional().describe('Plan (default) only reads'),
    timeout: minutes,
    gateway,
    ...briefed,
    ...labelled,
    ...spending,
  }),
  async run({ project: given, timeout, parentSession, onComplete, pack, ...rest }, caller) {
    const project = await caller.project(given);
    const settings = { timeoutMinutes: timeout, pack: packReference(pack, project) };
    const options = { ...rest, ...settings, ...conversation(parentSession, caller) };
    return waveAck(await launchDetached({ kind: 'fanout', project, options }, caller, Boolean(onComplete)));
  },
});

const resume = defineTool({
  name: 'resume',
  description:
    "Carry on a stopped or crashed session or council under the same id, or run a wave's failed legs as a new wave. Finished calls are not paid for again.",
  annotations: DELEGATES,
  input: z.object({ taskId: z.string(), ...session }),
  async run({ taskId, project: given, timeout: timeoutMinutes, noUi, maxCost, fallback }, caller) {
    const { type, id, project } = locate({ id: taskId, project: await caller.project(given) });
    const limits = { timeoutMinutes, maxCost, fallback };
    if (type === 'run') return launchSession({ kind: 'resume', id, options: { ...limits, noUi } }, project, caller);
    if (type === 'council-run' && fallback !== undefined) {
      throw badArgs('A council keeps the fallbacks that it was launched with.', 'Leave out fallback.');
    }
    const launched = await launchDetached(
      type === 'wave'
        ? { kind: 'fanout', project, options: { ...limits, retryFailed: id } }
        : { kind: 'council-resume', project, options: { ...limits, run: id } },
      caller,
    );
    if (type === 'wave' && launched.run) return waveAck(launched);
    const ack = launched.run
      ? { status: 'running', message: FOLLOW }
      : { status: getStatus({ id, project }).status, message: 'Nothing is left to run. Call amicus_read.' };
    return [JSON.stringify({ schemaVersion: 2, type, taskId: id, ...ack }), ...launched.notices];
  },
});

const followUp = defineTool({
  name: 'continue',
  description: "Follow up a finished session or a fanout's leg, as a new session with the old one as background.",
  annotations: DELEGATES,
  input: z.object({ taskId: z.string(), prompt: z.string(), model: optionalText, gateway, ...context, ...session }),
  async run({ taskId, project: given, timeout, ...rest }, caller) {
    const { id, project } = locate({ id: taskId, project: await caller.project(given) });
    const options = { ...rest, timeoutMinutes: timeout };
    return launchSession({ kind: 'continue', id, options }, project, caller);
  },
});

export const sessionTools = [start, fanout, followUp, resume];
