import { expect } from 'vitest';
import { githubRequestMachine } from '../../src/machines/github-request.ts';
import { rerunMachine } from '../../src/machines/rerun.ts';
import { endings, type Model } from './walk.ts';

const FAILURES = [
  { status: 0 },
  { status: 502 },
  { status: 404 },
  ...[1000, 3_600_000].map((waitMs) => ({ status: 403, waitMs })),
];

export const githubRequestModel: Model = {
  machine: githubRequestMachine,
  inputs: [{ isRepeatable: true }, { isRepeatable: false }],
  essence: ({ retries, limitWaits, failure }) => [retries, limitWaits, failure],
  events(snapshot) {
    const [answered, failed] = endings(snapshot, 'send', [new Uint8Array()], { fails: true });
    return answered ? [answered, ...FAILURES.map((error) => ({ ...failed, error }))] : [];
  },
  check({ event: { error }, after: { value, context } }) {
    if (value === 'backoff') expect(context.isRepeatable, 'a POST that may have worked is not repeated').toBe(true);
    if (error?.status === 404 || error?.waitMs > 300_000) expect(value).toBe('failed');
  },
};

export const rerunModel: Model = {
  machine: rerunMachine,
  inputs: [undefined],
  essence: ({ waits }) => waits,
  // A run that is found to have failed is tried at the first two readings only, to keep the walk short.
  events: (snapshot) => [
    ...endings(
      snapshot,
      'readRun',
      snapshot.context.waits < 2 ? ['running', 'passed', 'failed', 'replaced'] : ['running'],
    ),
    ...endings(snapshot, 'restart', [true, false]),
  ],
  check({ event, after }) {
    if (after.value === 'restarting') expect(event.output, 'only a failed run is started again').toBe('failed');
    if (after.status === 'done') expect(after.output).toBe(after.value);
  },
};
