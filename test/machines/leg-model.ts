import { expect } from 'vitest';
import { legResult } from '../../src/domain/leg/ending.ts';
import { NO_TOKENS, ZERO_COST } from '../../src/domain/usage.ts';
import { legMachine } from '../../src/machines/leg.ts';
import { legPlan, routeOf, START_MS } from '../support/plans.ts';
import { endings, type Model } from './walk.ts';

const record = { usage: { tokens: NO_TOKENS, cost: ZERO_COST }, completedAt: new Date(START_MS).toISOString() };
const called = (parts: object[], failure: string | null = null) => ({
  ...{ type: 'called', record, jitter: 0, atMs: 0 },
  outcome: { parts, failure: failure && { class: failure, message: failure }, notices: [], truncated: false },
});
const uses = (name: string, id: string) => called([{ type: 'tool-call', id, name, input: {} }]);
const tools = [
  { name: 'read', needsApproval: false },
  { name: 'edit', needsApproval: true },
];
const opened = {
  startedAtMs: START_MS,
  timedUntilMs: 0,
  tools,
  notices: [],
  calls: [],
  steps: [],
  truncated: false,
  replayed: false,
};

/** A resumed leg that has used tools for as long as it may. */
const tireless = Array.from({ length: 62 }, () => ({ role: 'assistant', parts: [] }));

function callEndings({ plan, messages, stepsUsed, calls }) {
  const id = `call-${messages.length}`;
  if (stepsUsed > 60) return [uses('read', id)];
  const answer = called([{ type: 'text', text: 'Done.' }]);
  const passing = calls.length === 0 ? [called([], 'server')] : [];
  if (plan.foldPrompt) return [answer, uses('edit', id), called([], 'auth'), ...passing];
  const failures = ['rate-limit', 'auth', 'tools-rejected', 'crashed'].map((failure) => called([], failure));
  const starved = { ...called([], 'no-text'), record: { ...record, starvedByCeiling: true } };
  return [answer, uses('read', id), uses('invented', id), starved, ...failures];
}

export const legModel: Model = {
  machine: legMachine,
  inputs: [legPlan({ fallbacks: [routeOf('spare')] }), legPlan({ foldPrompt: 'Sum up.' })],
  essence: ({ stoppedBy, failure, retriesUsed, fallbacks, tools, fold, approval, messages, stepsUsed, ...leg }) => [
    ...[stoppedBy, failure?.class, retriesUsed, fallbacks.length, tools.length, fold, approval !== null],
    ...[leg.replayed, leg.refusedForNow, leg.interrupted],
    ...[messages.at(-1).role, messages.at(-1).parts?.[0]?.name, stepsUsed > 60],
  ],
  events(snapshot) {
    const { context } = snapshot;
    const toolCallId = context.messages.at(-1).parts?.[0]?.id;
    const steps = [...tireless, { role: 'user', text: 'Go on.' }];
    return [
      ...endings(snapshot, 'openLeg', [opened, { ...opened, replayed: true }, { ...opened, steps }], { fails: true }),
      ...endings(snapshot, 'reserve', [{ tokens: 4000, atMs: 0 }, { tokens: null }], { fails: true }),
      ...['admitted', 'wait', 'behind', 'front', 'interrupt'].map((type) => ({ type, atMs: 0 })),
      ...(context.refusedForNow ? [{ type: 'turnedAway', atMs: 0 }] : []),
      ...(snapshot.matches('calling') ? [{ type: 'output', atMs: 0 }, ...callEndings(context)] : []),
      ...endings(snapshot, 'previewTool', [{ kind: 'diff' }], { fails: true }),
      ...endings(
        snapshot,
        'runTool',
        [{ toolCallId, output: '' }, ...(context.plan.foldPrompt ? [{ outdated: true }] : [])],
        { fails: true },
      ),
      ...endings(snapshot, 'recordLeg', [legResult(context, START_MS)]),
      ...[
        { type: 'stop', cause: 'abort' },
        { type: 'say', text: 'More.' },
      ],
      ...['approve', 'refuse', 'fold'].map((type) => ({ type })),
    ];
  },
  check({ before, event, after }) {
    const entered = (state: string) => after.matches(state) && !before.matches(state);
    if (entered('calling'))
      expect([before.value, event.output.tokens], 'a call follows its grant').toEqual(['reserving', 4000]);
    if (entered('reserving')) expect(event.type, 'money is held only with a turn').toBe('admitted');
    if (entered('queued')) expect(after.context.retriesUsed, 'waiting is free').toBe(before.context.retriesUsed);
    if (after.status !== 'done' && !after.matches('recording') && !after.matches({ calling: 'cutting' }))
      expect(
        after.context.timedUntilMs === null,
        'the timeout stands still while it waits for others, and only then',
      ).toBe(after.matches('queued') || after.matches('reserving') || after.matches({ calling: 'queued' }));
    if (before.matches('calling') && !after.matches('calling')) expect(event.type, 'a call is settled').toBe('called');
    if (before.context.stoppedBy)
      expect(['admitting', 'reserving', 'tooling'].some(entered), 'a stop holds').toBe(false);
    if (entered('tooling') && after.context.messages.at(-1).parts?.[0].name === 'edit')
      expect(event.type).toBe('approve');
    if (before.context.interrupted)
      expect(
        ['admitting', 'tooling'].some(entered) && after.context.fold !== 'asked',
        'a stopped turn does no more',
      ).toBe(false);
    if (event.type === 'interrupt')
      expect(after.context.stoppedBy, 'the session stays open').toBe(before.context.stoppedBy);
    if (after.status === 'done') expect(before.value, 'a result is recorded first').toBe('recording');
    if (after.matches('complete')) expect(after.output).toMatchObject({ stoppedBy: null, reason: null });
  },
};
