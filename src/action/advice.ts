// The advice that a run stores in its notes is worded for a terminal. A workflow has inputs and secrets, and no run to resume.

import { option } from '../domain/options/options.ts';
import { REVIEW_INPUTS } from './inputs.ts';

const INPUTS = Object.fromEntries(REVIEW_INPUTS.map(({ key, name }) => [option(key).asFlag, name]));

export function forWorkflow(advice: string): string {
  return advice
    .replace(/Go on with a higher ceiling: amicus council resume .*/, 'Raise max_cost, and run the job again.')
    .replace(/Then go on, [^:]*: amicus council resume \S+/, 'Then run the job again.')
    .replace(/(?:Set a working key with|Run): amicus key (\S+)(?: <key>)?/g, "Check the secret that holds $1's key")
    .replace('review them by path, or raise', 'raise')
    .replace(/--[a-z-]+/g, (flag) => INPUTS[flag] ?? flag);
}
