import { expect } from 'vitest';
import { proofOf } from '../../src/domain/proof/attempts.ts';
import { machines } from '../../src/machines/index.ts';
import { ABORT } from './parent-models.ts';
import { endings, type Model } from './walk.ts';

const FIX = [{ path: 'a.js', old: 'x', new: 'y' }];
const reply = (block: object) => ({ waveId: 'w', legs: [{ status: 'complete', text: JSON.stringify(block) }] });
const REPLIES = [
  ...[FIX, []].map((fix) => reply({ files: [], command: 'test', fix })),
  reply({ untestable: 'A matter of taste.' }),
  reply({ command: 'test', files: [{ path: '../a', content: '' }] }),
  { waveId: 'w', legs: [{ status: 'error', text: '' }] },
];
const RESULTS = [0, 1].map((exitCode) => ({ kind: 'exited', exitCode, output: '' }));
const planOf = (base: string | null) => ({
  id: 'p',
  subject: { base, paths: ['a.js'], directory: '/copy' },
  ask: (attempts: unknown[]) => ({ waveId: `t${attempts.length + 1}` }),
});
const lastRuns = ({ attempts }) => (attempts.at(-1)?.runs ?? []).map(({ on, result }) => `${on} ${result}`).join(', ');

const PROOF = new RegExp(
  '^reviewed failed, reviewed failed, (fix passed|(fix (failed|timed-out), )?base passed), syntax-error failed, ' +
    '(old-text-in-comment|base) passed, (new-text-in-comment|reviewed) failed$',
);

export const proofModel: Model = {
  machine: machines.proof,
  inputs: ['abc', null].map((base) => ({ plan: planOf(base), stop: null, earlierWaves: [] })),
  // While a prover is asked, the runs of its last script no longer matter.
  essence: ({ attempts, stop, trial }) => [
    attempts.length,
    stop,
    trial && [attempts.at(-1).reply, lastRuns({ attempts })],
  ],
  events: (snapshot) => [
    ABORT,
    { type: 'landed', result: {} },
    ...endings(snapshot, 'wave', REPLIES),
    ...endings(snapshot, 'runCommand', [...RESULTS, { kind: 'timed-out', output: '' }], { fails: true }),
  ],
  check({ before, after }) {
    const { attempts } = after.context;
    expect(attempts.length).toBeLessThanOrEqual(3);
    if (before.context.stop && !before.matches('asking'))
      expect(after.value, 'no call follows a stop').not.toBe('asking');
    if (after.status !== 'done') return;
    const runs = lastRuns(after.context);
    expect([after.value === 'reproduced', after.value === 'not-reproduced'], runs).toEqual([
      PROOF.test(runs),
      runs === 'reviewed passed',
    ]);
    if (after.value === 'inconclusive')
      expect(attempts.length === 3 || 'untestable' in attempts.at(-1).reply).toBe(true);
    const { status, fixProved, unfinished } = proofOf(after.output, 'a', 'Stopped.');
    expect(unfinished ? 'stopped' : status).toBe(after.value);
    expect(fixProved).toBe(status === 'reproduced' && runs.includes('fix passed'));
  },
};
