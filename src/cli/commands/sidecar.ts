import type { Command } from '../command.ts';
import { chatFlags } from '../launch/display-flags.ts';
import { defineLaunch } from '../launch/options.ts';

const handlers = (): Promise<typeof import('../sidecar/session.ts')> => import('../sidecar/session.ts');

export const sidecarCommands: Command[] = [
  defineLaunch({
    name: 'start',
    group: 'daily',
    operation: 'start',
    summary: 'Fork the conversation to another model, let it work, and fold the result back',
    flags: { setup: { type: 'boolean', description: 'Run the setup wizard first' }, ...chatFlags },
    examples: [
      'start --model gemini --prompt "Why does the login test fail?"',
      'start --no-ui --agent Plan --model gpt --prompt-file task.md',
    ],
    run: async (options, { flags }) => (await handlers()).runStart(options, flags),
  }),
  defineLaunch({
    name: 'continue',
    group: 'runs',
    operation: 'continue',
    args: '<id>',
    summary: 'Start a new session with an earlier one as its background',
    flags: chatFlags,
    examples: ['continue 1a2b3c4d --no-ui --prompt "Now write a test for it"'],
    run: async (options, { args: [id = ''], flags }) => (await handlers()).runContinue(id, options, flags),
  }),
  defineLaunch({
    name: 'resume',
    group: 'runs',
    operation: 'resume',
    args: '<id>',
    summary: 'Take a session up again where it stopped',
    flags: chatFlags,
    examples: ['resume 1a2b3c4d'],
    run: async (options, { args: [id = ''], flags }) => (await handlers()).runResume(id, options, flags),
  }),
];
