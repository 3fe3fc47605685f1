import type { Command } from '../command.ts';
import { progressFlags } from '../launch/display-flags.ts';
import { defineLaunch } from '../launch/options.ts';

export const proveCommands: Command[] = [
  defineLaunch({
    name: 'prove',
    group: 'daily',
    operation: 'prove',
    args: '<run> [issues...]',
    summary: "Try to reproduce a review's issues, by running a model's test in a sandbox",
    flags: progressFlags,
    examples: ['prove 1a2b3c4d', 'prove 1a2b3c4d issue-2 issue-5 --max-cost 3'],
    run: async (options, { args: [run = '', ...issues], flags }) =>
      (await import('../council/council.ts')).prove({ ...options, run, issues }, flags),
  }),
];
