import type { Command } from '../command.ts';
import { councilFlags } from '../launch/display-flags.ts';
import { defineLaunch } from '../launch/options.ts';

export const reviewCommands: Command[] = [
  defineLaunch({
    name: 'review',
    group: 'daily',
    operation: 'review',
    args: '[paths...]',
    summary: 'Have a council review uncommitted work, a branch, a pull request, a diff or files',
    flags: councilFlags,
    examples: [
      'review',
      'review --base main --fail-on major',
      'review --pr 128 --post',
      'review src/pay.ts --models gpt,gemini,deepseek --focus "rounding and retries"',
    ],
    run: async (options, { flags }) => (await import('../review/review.ts')).review(options, flags),
  }),
];
