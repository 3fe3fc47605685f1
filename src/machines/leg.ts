import { messageOf } from '../domain/errors.ts';
import type { Message, ToolResult } from '../domain/leg/message.ts';
import type { LegResult } from '../domain/leg/result.ts';
import * as leg from '../domain/leg/state.ts';
import { TOOL_INTERRUPTED, TOOL_REFUSED } from '../domain/leg/tool-outcome.ts';
import type { ToolPreview } from '../domain/leg/tools.ts';
import { formatDuration } from '../domain/text/format.ts';
import { legSetup, type ToolUse } from './leg-setup.ts';

type Scope = { context: leg.LegState };

const toolUse = ({ context }: Scope): ToolUse => ({ plan: context.plan, call: leg.nextToolCall(context) });
const output = <Output>({ event }: { event: { output: Output } }): Output => event.output;
const countTime = { type: 'countTime', params: ({ event }: { event: { atMs: number } }) => event.atMs } as const;
const pauseTimeout = { ...countTime, type: 'pauseTimeout' } as const;
const admitted = { target: 'reserving', actions: pauseTimeout } as const;
const turnedAway = { target: 'recovering', actions: [countTime, 'markTurnedAway'] } as const;
const stop = { target: 'recording', actions: { type: 'markStopped', params: undefined } } as const;
const interrupt = { guard: 'interactive', target: 'deciding', actions: 'markInterrupted' } as const;
const idleLimit = { target: 'recording', actions: { type: 'markStopped', params: 'idle' } } as const;
const crash = {
  target: 'recording',
  actions: { type: 'markCrashed', params: ({ event }: { event: { error: unknown } }) => messageOf(event.error) },
} as const;

function answerTool(output: (context: leg.LegState) => string): { type: 'addMessage'; params(scope: Scope): Message } {
  return { type: 'addMessage', params: ({ context }: Scope) => leg.toolError(context, output(context)) };
}

export const legMachine = legSetup.createMachine({
  id: 'leg',
  description: "One model's work on one prompt: its calls, the tools between them, and what it does when a call fails.",
  context: ({ input }) => leg.initialLeg(input),
  // Every way to a final state passes through one that sets the result.
  output: ({ context }) => context.result as LegResult,
  initial: 'opening',
  entry: 'startTimeout',
  on: { fold: { guard: 'mayFold', actions: 'markFoldWanted' } },
  states: {
    opening: {
      description: "Makes the leg's directory, starts its tools, and takes up what it did before a resume.",
      invoke: {
        src: 'openLeg',
        input: ({ context }) => context.plan,
        onDone: { target: 'deciding', actions: { type: 'takeOpened', params: output<leg.OpenedLeg> } },
        onError: crash,
      },
      on: { stop },
    },
    deciding: {
      description: 'Looks at the latest step: a failure, a request for a tool, an answer, or something to send.',
      always: [
        { guard: 'halted', target: 'recording' },
        { guard: 'turnStopped', target: 'idle', actions: ['keepCutOffReply', 'noteStoppedTurn'] },
        { guard: 'failed', target: 'recovering' },
        { guard: 'wantsTool', target: 'checking-tool' },
        { guard: 'answered', target: 'answered' },
        { guard: 'outOfSteps', target: 'recovering', actions: 'markOutOfSteps' },
        { target: 'admitting' },
      ],
    },

    admitting: {
      description: "Asks the provider's admission chart for a turn.",
      entry: 'askForTurn',
      on: { admitted, turnedAway, wait: { target: 'queued', actions: pauseTimeout }, stop },
    },
    queued: {
      description: 'Waits for its turn. It holds no money, uses no retry, and its timeout stands still.',
      on: {
        admitted,
        turnedAway,
        stop,
        interrupt: { ...interrupt, actions: [countTime, 'markInterrupted', 'leaveQueue'] },
      },
    },
    reserving: {
      description: 'Reserves the most that the call can cost, and waits, untimed, while other calls hold the money.',
      invoke: {
        src: 'reserve',
        input: ({ context }) => context,
        onDone: [
          {
            guard: { type: 'granted', params: output<leg.Grant> },
            target: 'calling',
            actions: [
              { type: 'takeGrant', params: output<leg.Grant> },
              { type: 'countTime', params: ({ event }) => event.output.atMs },
            ],
          },
          { target: 'recording', actions: { type: 'markOverCeiling', params: output<leg.Grant> } },
        ],
        onError: crash,
      },
      on: { stop },
    },
    calling: {
      description: 'One call to the model is open.',
      invoke: { id: 'call', src: 'callModel', input: ({ context }) => context },
      on: {
        called: {
          target: 'deciding',
          actions: [countTime, { type: 'takeCall', params: ({ event }) => event }, 'endTurn'],
        },
      },
      initial: 'listening',
      states: {
        listening: {
          description: 'Takes the reply as it arrives, under the silence limit.',
          after: { silenceLimit: { target: 'cutting', actions: { type: 'markStopped', params: 'silence' } } },
          on: {
            // Entering the state again starts its silence limit again.
            output: { target: 'listening', reenter: true },
            behind: { target: 'queued', actions: { type: 'pauseTimeout', params: undefined } },
            stop: { ...stop, target: 'cutting' },
            interrupt: { ...interrupt, target: 'cutting' },
          },
        },
        queued: {
          description: 'A local server is busy with another of our calls. No limit runs until this one has its turn.',
          on: {
            output: { target: 'listening', actions: countTime },
            front: { target: 'listening', actions: countTime },
            stop: { ...stop, target: 'cutting' },
            interrupt: { ...interrupt, target: 'cutting' },
          },
        },
        cutting: {
          description: 'Closes the connection, and waits a moment to hear what the call used.',
          entry: 'cutCall',
          after: { grace: { actions: 'abandonCall' } },
          // The call may have been cut to stop a turn, and the whole session be stopped after that.
          on: { stop: { actions: stop.actions } },
        },
      },
    },

    recovering: {
      description: 'A call failed. Takes the first remedy that applies, cheapest first.',
      always: [
        { guard: 'mayWaitTurn', target: 'admitting', actions: 'excuseCall' },
        { guard: 'adjustable', target: 'admitting', actions: 'adjustRequest' },
        { guard: 'needsWholeCap', target: 'admitting' },
        { guard: 'mayBackOff', target: 'backoff' },
        { guard: 'mayFallBack', target: 'fallback' },
        { guard: 'interactive', target: 'idle', actions: ['keepCutOffReply', 'noteFailedTurn'] },
        { target: 'recording' },
      ],
    },
    backoff: {
      description: 'Waits, then uses one retry on the same model.',
      after: { backoff: { target: 'admitting', actions: 'countRetry' } },
      on: { stop, interrupt },
    },
    fallback: { description: 'Moves to the next model in the chain.', entry: 'switchModel', always: 'admitting' },

    'checking-tool': {
      description: 'The model asked for a tool. It may not exist, or may need the approval of the user.',
      always: [
        {
          guard: 'toolDeclined',
          target: 'deciding',
          actions: answerTool((context) => leg.reasonToDecline(context) ?? ''),
        },
        { guard: 'needsApproval', target: 'approving' },
        { target: 'tooling' },
      ],
    },
    approving: {
      description: 'Shows the user what the tool would do, and waits for a yes or a no.',
      invoke: {
        src: 'previewTool',
        input: toolUse,
        onDone: { actions: { type: 'takePreview', params: output<ToolPreview> } },
        onError: crash,
      },
      after: { idleLimit },
      on: {
        approve: { target: 'tooling', actions: 'clearApproval' },
        refuse: { target: 'deciding', actions: answerTool(() => TOOL_REFUSED) },
        interrupt,
        stop,
      },
    },
    tooling: {
      description: 'Runs the tool, under a limit of its own. If the file has changed since its preview, asks again.',
      invoke: {
        src: 'runTool',
        input: toolUse,
        onDone: [
          {
            guard: { type: 'outdated', params: output<ToolResult> },
            target: 'approving',
            actions: { type: 'noteOutdated', params: output<ToolResult> },
          },
          {
            target: 'deciding',
            actions: { type: 'addMessage', params: ({ event }) => ({ role: 'tool', results: [event.output] }) },
          },
        ],
        onError: crash,
      },
      after: {
        toolLimit: {
          target: 'deciding',
          actions: answerTool(({ plan }) => `The tool was stopped after ${formatDuration(plan.limits.toolStallMs)}.`),
        },
      },
      on: { stop, interrupt: { ...interrupt, actions: ['markInterrupted', answerTool(() => TOOL_INTERRUPTED)] } },
    },

    answered: {
      description: 'The model has answered. That ends the leg, unless it is a session that has yet to fold.',
      always: [{ guard: 'turnOver', target: 'idle' }, { target: 'recording' }],
    },
    idle: {
      description: 'Waits for the user to say more, or to fold.',
      always: {
        guard: 'foldWanted',
        target: 'admitting',
        actions: [
          'markFoldAsked',
          { type: 'addMessage', params: ({ context }) => ({ role: 'user', text: context.plan.foldPrompt ?? '' }) },
        ],
      },
      after: { idleLimit },
      on: {
        say: {
          target: 'admitting',
          actions: { type: 'addMessage', params: ({ event }) => ({ role: 'user', text: event.text }) },
        },
        stop,
      },
    },
    recording: {
      description: "Ends the leg's tools, and writes its result.",
      entry: 'leaveQueue',
      invoke: {
        src: 'recordLeg',
        input: ({ context }) => context,
        onDone: { actions: { type: 'takeResult', params: output<LegResult> } },
      },
      always: [
        { guard: 'complete', target: 'complete' },
        { guard: 'refused', target: 'refused' },
        { guard: 'aborted', target: 'aborted' },
        { guard: 'timedOut', target: 'timeout' },
        { guard: 'crashed', target: 'crashed' },
        { guard: 'recorded', target: 'error' },
      ],
    },
    complete: { description: 'It has a whole answer.', type: 'final' },
    refused: { description: 'The ceiling left no room for its call.', type: 'final' },
    aborted: { description: 'The user stopped it.', type: 'final' },
    timeout: { description: 'Its timeout, its idle limit or the deadline ran out.', type: 'final' },
    crashed: { description: 'Its thread died, or the disk failed.', type: 'final' },
    error: { description: 'Its call failed or fell silent, and no remedy was left.', type: 'final' },
  },
});
