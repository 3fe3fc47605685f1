import type { Command } from '../command.ts';
import { councilFlags } from '../launch/display-flags.ts';
import { defineLaunch } from '../launch/options.ts';

export const askCommands: Command[] = [
  defineLaunch({
    name: 'ask',
    group: 'daily',
    operation: 'ask',
    args: '[question] [files...]',
    summary: 'Ask a council a question, or ask why an earlier one said what it did',
    flags: councilFlags,
    examples: [
      'ask "Postgres or DynamoDB for this?" design.md',
      'ask --about 3f9a1c2e --issue 2 "Why is this a blocker?"',
      'ask --about 3f9a1c2e --model gpt "What would change your mind?"',
    ],
    run: async (options, { flags }) => (await import('../ask/ask.ts')).ask(options, flags),
  }),
];
