// A scripted prover's reply for the missing await in examples/refunds.js. The script itself is really run.
import type { Script } from '../../domain/proof/script.ts';
import { SAMPLE_PATH } from './briefing.ts';

/** The finding to prove: the second of the first seat's review. */
export const PROVED_FINDING = 'A2';

const PAYMENT = 'gateway.refund(order.chargeId, amount);';

const content = `import assert from 'node:assert/strict';
import { refund } from './refunds.js';

const writes = [];
const db = {
  get: async () => ({ id: 1, total: 500, refunded: 0, chargeId: 'ch_1' }),
  run: async (statement) => writes.push(statement),
};
const declined = Promise.reject(new Error('The card was declined'));
declined.catch(() => {});

await refund({ db, gateway: { refund: () => declined } }, { id: 7 }, { orderId: 1, amount: 500 }).catch(() => {});
assert.equal(writes.length, 0, 'The gateway declined the refund, and it was still recorded as paid.');
`;

export const PROOF_SCRIPT: Script = {
  files: [{ path: 'examples/refunds.test.js', content }],
  command: 'node examples/refunds.test.js',
  fix: [{ path: SAMPLE_PATH, old: PAYMENT, new: `await ${PAYMENT}` }],
};
