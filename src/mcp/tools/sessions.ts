import * as z from 'zod';
import { badArgs } from '../../domain/errors.ts';
import { WINDOW_POSITIONS } from '../../domain/leg/session-choices.ts';
import { type AnyOptions, type OptionName, option, optionsOn } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';
import { getStatus, locate } from '../../features/observe/status.ts';
import type { Caller } from '../caller.ts';
import { launchDetached } from '../launch/detach.ts';
import type { Launched, SessionRequest } from '../launch/messages.ts';
import { DELEGATES, type Reply } from '../tool.ts';
import { defineLaunchTool, FOLLOW, onComplete } from './launch-tool.ts';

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

const start = defineLaunchTool({
  name: 'start',
  description:
    'Give a task to one other model, in a window that the user folds when done, or headless with noUi. Returns a taskId at once.',
  annotations: DELEGATES,
  operations: ['start'],
  required: ['prompt'],
  without: ['promptFile'],
  own: { windowPosition: z.enum(WINDOW_POSITIONS).optional() },
  run({ options: given, args, caller }) {
    const options = { ...given, client: caller.client };
    return launchSession({ kind: 'start', options, position: args.windowPosition }, options.project, caller);
  },
});

const fanout = defineLaunchTool({
  name: 'fanout',
  description: 'Give one prompt to several models in parallel, headless. Returns a waveId at once.',
  annotations: DELEGATES,
  operations: ['fanout'],
  required: ['prompt'],
  without: ['promptFile'],
  own: { agent: z.enum(['Plan', 'Build']).optional().describe('Plan (default) only reads'), onComplete },
  async run({ options: given, args, caller }) {
    const options = { ...given, client: caller.client };
    const request = { kind: 'fanout', project: options.project, options } as const;
    return waveAck(await launchDetached(request, caller, Boolean(args.onComplete)));
  },
});

const RESUMED_BY = { run: 'resume', wave: 'fanout', 'council-run': 'councilResume' } as const;

/** One tool resumes three kinds of run, and each takes only some of its options. */
function refuseOthers(options: AnyOptions, type: keyof typeof RESUMED_BY): void {
  const taken = optionsOn('mcp', RESUMED_BY[type]).map(({ key }) => key);
  const other = (Object.keys(options) as OptionName[]).find((key) => !taken.includes(key));
  if (other)
    throw badArgs(phrase`Resuming a ${type} cannot set ${option(other)}.`, phrase`Leave out ${option(other)}.`);
}

const resume = defineLaunchTool({
  name: 'resume',
  description:
    "Carry on a stopped or crashed session or council under the same id, or run a wave's failed legs as a new wave. Finished calls are not paid for again.",
  annotations: DELEGATES,
  operations: ['resume', 'councilResume'],
  // A run goes on with the settings that it began with.
  without: ['agent', 'thinking', 'summaryLength', 'gateway', 'tag'],
  own: { taskId: z.string() },
  async run({ options: { project: given, noUi, ...limits }, args, caller }) {
    const { type, id, project } = locate({ id: args.taskId, project: given });
    refuseOthers(limits, type);
    if (type === 'run') return launchSession({ kind: 'resume', id, options: { ...limits, noUi } }, project, caller);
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

const followUp = defineLaunchTool({
  name: 'continue',
  description: "Follow up a finished session or a fanout's leg, as a new session with the old one as background.",
  annotations: DELEGATES,
  operations: ['continue'],
  required: ['prompt'],
  without: ['promptFile', 'tag'],
  own: { taskId: z.string() },
  async run({ options, args, caller }) {
    const { id, project } = locate({ id: args.taskId, project: options.project });
    return launchSession({ kind: 'continue', id, options }, project, caller);
  },
});

export const sessionTools = [start, fanout, followUp, resume];
