import type { Command } from '../command.ts';
import { progressFlags } from '../launch/display-flags.ts';
import { defineLaunch } from '../launch/options.ts';

export const demoCommands: Command[] = [
  defineLaunch({
    name: 'demo',
    group: 'setup',
    operation: 'demo',
    summary: 'Run a council on a bundled sample, with scripted replies: no key, network or cost',
    flags: progressFlags,
    run: async (options, { flags }) => (await import('../council/demo.ts')).demo(options, flags),
  }),
];
