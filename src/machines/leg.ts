import { assign, raise } from 'xstate';
import { messageOf } from '../domain/errors.ts';
import type { Message } from '../domain/leg/message.ts';
import type { LegResult } from '../domain/leg/result.ts';
import * as leg from '../domain/leg/state.ts';
import { formatDuration } from '../domain/text/format.ts';
import { legSetup, type ToolUse } from './leg-setup.ts';

type Scope = { context: leg.LegState };

const toolUse = ({ context }: Scope): ToolUse => ({ plan: context.plan, call: leg.nextToolCall(context) });
const stop = { target: 'recording', actions: { type: 'markStopped', params: undefined } } as const;
const idleLimit = { target: 'recording', actions: { type: 'markStopped', params: 'idle' } } as const;
const crash = {
  target: 'recording',
  actions: { type: 'markCrashed', params: ({ event }: { event: { error: unknown } }) => messageOf(event.error) },
} as const;

function answerTool(output: (context: leg.LegState) => string): { type: 'addMessage'; params(scope: Scope): Message } {
  return { type: 'addMessage', params: ({ context }: Scope) => leg.toolError(context, output(context)) };
}

/** One model's work on one prompt: its calls, the tools between them, and what it does when a call fails. */
export const legMachine = legSetup.createMachine({
  id: 'leg',
  context: ({ input }) => leg.initialLeg(input),
  // Every way to a final state passes through one that sets the result.
  output: ({ context }) => context.result as LegResult,
  initial: 'opening',
  after: { timeLimit: { actions: raise({ type: 'stop', cause: 'timeout' }) } },
  on: { fold: { guard: 'mayFold', actions: assign({ fold: 'wanted' }) } },
  states: {
    opening: {
      invoke: {
        src: 'openLeg',
        input: ({ context }) => context.plan,
        onDone: {
          target: 'deciding',
          actions: assign(({ context, event }) => leg.afterOpening(context, event.output)),
        },
        onError: crash,
      },
      on: { stop },
    },
    deciding: {
      always: [
        { guard: 'halted', target: 'recording' },
        { guard: 'adjustable', target: 'reserving', actions: assign(({ context }) => leg.adjustment(context) ?? {}) },
        { guard: 'mayBackOff', target: 'backoff' },
        { guard: 'mayFallBack', target: 'fallback' },
        { guard: 'turnFailed', target: 'idle', actions: assign(({ context }) => leg.afterFailedTurn(context)) },
        { guard: 'failed', target: 'recording' },
        { guard: 'toolDeclined', actions: answerTool((context) => leg.reasonToDecline(context) ?? '') },
        { guard: 'needsApproval', target: 'approving' },
        { guard: 'wantsTool', target: 'tooling' },
        { guard: 'turnOver', target: 'idle' },
        { guard: 'answered', target: 'recording' },
        { guard: 'outOfSteps', actions: assign(({ context }) => leg.outOfSteps(context)) },
        { target: 'reserving' },
      ],
    },
    reserving: {
      invoke: {
        src: 'reserve',
        input: ({ context }) => context,
        onDone: [
          {
            guard: { type: 'granted', params: ({ event }) => event.output },
            target: 'calling',
            actions: assign({ grantedTokens: ({ event }) => event.output ?? 0 }),
          },
          { target: 'recording', actions: assign({ stoppedBy: 'ceiling' }) },
        ],
        onError: crash,
      },
      on: { stop },
    },
    calling: {
      invoke: { id: 'call', src: 'callModel', input: ({ context }) => context },
      on: { called: { target: 'deciding', actions: assign(({ context, event }) => leg.afterCall(context, event)) } },
      initial: 'listening',
      states: {
        listening: {
          after: { silenceLimit: { target: 'cutting', actions: { type: 'markStopped', params: 'silence' } } },
          on: {
            // Entering the state again starts its silence limit again.
            output: { target: 'listening', reenter: true },
            stop: { ...stop, target: 'cutting' },
          },
        },
        cutting: { entry: 'cutCall', after: { grace: { actions: 'abandonCall' } } },
      },
    },
    backoff: {
      after: {
        backoff: { target: 'reserving', actions: assign({ retriesUsed: ({ context }) => context.retriesUsed + 1 }) },
      },
      on: { stop },
    },
    fallback: { entry: assign(({ context }) => leg.fallenBack(context)), always: 'reserving' },
    approving: {
      invoke: {
        src: 'previewTool',
        input: toolUse,
        onDone: { actions: assign(({ context, event }) => leg.awaitingApproval(context, event.output)) },
        onError: crash,
      },
      after: { idleLimit },
      on: {
        approve: { target: 'tooling', actions: assign({ approval: null }) },
        refuse: { target: 'deciding', actions: answerTool(() => 'The user refused this. Do not try it again.') },
        stop,
      },
    },
    tooling: {
      invoke: {
        src: 'runTool',
        input: toolUse,
        onDone: {
          target: 'deciding',
          actions: { type: 'addMessage', params: ({ event }) => ({ role: 'tool', results: [event.output] }) },
        },
        onError: crash,
      },
      after: {
        toolLimit: {
          target: 'deciding',
          actions: answerTool(({ plan }) => `The tool was stopped after ${formatDuration(plan.limits.toolStallMs)}.`),
        },
      },
      on: { stop },
    },
    idle: {
      always: {
        guard: 'foldWanted',
        target: 'reserving',
        actions: [
          assign({ fold: 'asked' }),
          { type: 'addMessage', params: ({ context }) => ({ role: 'user', text: context.plan.foldPrompt ?? '' }) },
        ],
      },
      after: { idleLimit },
      on: {
        say: {
          target: 'reserving',
          actions: { type: 'addMessage', params: ({ event }) => ({ role: 'user', text: event.text }) },
        },
        stop,
      },
    },
    recording: {
      invoke: {
        src: 'recordLeg',
        input: ({ context }) => context,
        onDone: { actions: assign({ result: ({ event }) => event.output }) },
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
    complete: { type: 'final' },
    refused: { type: 'final' },
    aborted: { type: 'final' },
    timeout: { type: 'final' },
    crashed: { type: 'final' },
    error: { type: 'final' },
  },
});
