import type { Command } from '../command.ts';
import { councilFlags, progressFlags } from '../launch/display-flags.ts';
import { defineLaunch } from '../launch/options.ts';

export const runsCommands: Command[] = [
  defineLaunch({
    name: 'council run',
    group: 'daily',
    operation: 'council',
    summary: 'Have several models review a briefing, judge each other blind, and reach a verdict',
    flags: {
      prompt: {
        type: 'string',
        value: 'text',
        aliases: ['briefing'],
        description: 'Refused: give the briefing with --prompt-file',
      },
      ...councilFlags,
    },
    examples: [
      'council run --prompt-file plan.md --models gemini,gpt,opus --max-cost 1',
      'council run --prompt-file plan.md --council budget --dry-run',
    ],
    run: async (options, { flags }) => (await import('../council/council.ts')).councilRun(options, flags),
  }),
  defineLaunch({
    name: 'council resume',
    group: 'runs',
    operation: 'councilResume',
    args: '<run>',
    summary: 'Carry on a crashed, aborted or failed council, by its id or directory',
    flags: progressFlags,
    run: async (options, { args: [run = ''], flags }) =>
      (await import('../council/council.ts')).councilResume({ ...options, run }, flags),
  }),
  defineLaunch({
    name: 'fanout',
    group: 'daily',
    operation: 'fanout',
    summary: 'Send one prompt to many models, and print every answer',
    flags: progressFlags,
    examples: ['fanout --models gemini,gpt --prompt "Where can this design deadlock?"'],
    run: async (options, { flags }) => (await import('../fanout/fanout.ts')).fanout(options, flags),
  }),
];
