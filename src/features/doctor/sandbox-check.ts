import { findSandbox } from '../sandbox/find-sandbox.ts';
import { type Check, ok, warn } from './check.ts';

export const sandboxCheck: Check = {
  id: 'sandbox',
  name: 'Sandbox',
  worst: 'warn',
  async examine() {
    const search = await findSandbox();
    return search.found ? ok(search.name) : warn(`${search.reason} Proofs cannot run without one.`, search.hint);
  },
};
