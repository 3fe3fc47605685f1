import { expect } from 'vitest';
import { admissionMachine } from '../../src/machines/admission.ts';
import type { Model } from './walk.ts';

const LEGS = ['a', 'b', 'c'];
/** The counters grow without end, so the walk ends a leg's life after a call or two. */
const MOST_CALLS = 4;

export const admissionModel: Model = {
  machine: admissionMachine,
  inputs: [2, null].map((concurrency) => ({ runId: 'r', provider: 'lab', concurrency })),
  essence: ({ limit, open, waiting, served, servedAtPause, failedProbes }) => [
    ...[Math.min(limit, 4), served > servedAtPause, failedProbes > 0],
    ...[open.length, waiting.length, waiting.some((leg) => leg.held)],
  ],
  events({ context: { open, waiting, admitted } }) {
    const idle = LEGS.find((legId) => ![...open, ...waiting].some((leg) => leg.legId === legId));
    const { legId } = open.at(-1) ?? {};
    return [
      { type: 'close' },
      ...(idle && admitted <= MOST_CALLS ? [{ type: 'request', legId: idle, model: idle }] : []),
      ...(legId ? ['answered', 'failed', 'cut', 'left', 'quiet', 'streaming'].map((type) => ({ type, legId })) : []),
      ...(legId ? [{ type: 'refused', legId, model: legId, holdMs: 1000 }] : []),
      ...waiting.filter((leg) => leg.held).map((leg) => ({ type: 'holdOver', legId: leg.legId })),
    ];
  },
  check({ before, after }) {
    const { open, limit, concurrency } = after.context;
    expect(limit, 'one call may always go').toBeGreaterThanOrEqual(1);
    expect(open.length, 'the configured limit holds').toBeLessThanOrEqual(concurrency ?? Infinity);
    if (open.length <= before.context.open.length) return;
    expect(open.length, 'a call is admitted within the limit').toBeLessThanOrEqual(limit);
    expect(after.value, 'and not during a pause').not.toBe('paused');
  },
};
