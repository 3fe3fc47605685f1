import { WINDOW_POSITIONS } from '../../domain/leg/session-choices.ts';
import { type Command, defineCommand, type FlagSet } from '../command.ts';
import { followFlags, launchFlags, promptFlags, sessionFlags } from './launch-flags.ts';

function pick<Flags extends FlagSet, Name extends keyof Flags>(flags: Flags, ...names: Name[]): Pick<Flags, Name> {
  return Object.fromEntries(names.map((name) => [name, flags[name]])) as Pick<Flags, Name>;
}

const faceFlags = {
  ui: { type: 'boolean', negatable: 'only', description: 'Run to the end with no chat, and print the summary' },
  chat: { type: 'string', choices: ['window', 'terminal'], description: 'Where to chat (a window, given a display)' },
  position: { type: 'string', choices: WINDOW_POSITIONS, description: 'Where the window should open' },
  'fold-shortcut': {
    type: 'string',
    value: 'keys',
    description: 'The keys that fold in the window (Cmd/Ctrl+Shift+F)',
  },
  ...pick(followFlags, 'follow'),
} as const satisfies FlagSet;

const resumeFlags = {
  ...faceFlags,
  ...pick(sessionFlags, 'agent', 'thinking', 'summary-length', 'client', 'mcp', 'mcp-config', 'no-mcp', 'exclude-mcp'),
  ...pick(launchFlags, 'timeout', 'max-cost', 'cost-gate', 'gateway', 'validate-model', 'fallback', 'quiet', 'json'),
  tag: { ...launchFlags.tag, description: 'Refused: the tag is inherited' },
} as const satisfies FlagSet;

const taskIdFlag = { 'task-id': { type: 'string', value: 'id', description: 'Name the session' } } as const;

export const startFlags = {
  ...promptFlags,
  model: { type: 'string', value: 'model', description: 'An alias or id (config default)' },
  ...faceFlags,
  setup: { type: 'boolean', description: 'Run the setup wizard first' },
  ...taskIdFlag,
  ...sessionFlags,
  ...launchFlags,
} as const satisfies FlagSet;

const handlers = (): Promise<typeof import('../sidecar/session.ts')> => import('../sidecar/session.ts');

export const sidecarCommands: Command[] = [
  defineCommand({
    name: 'start',
    callsModels: true,
    summary: 'Fork the conversation to another model, let it work, and fold the result back',
    flags: startFlags,
    examples: [
      'start --model gemini --prompt "Why does the login test fail?"',
      'start --no-ui --agent Plan --model gpt --prompt-file task.md',
    ],
    run: async ({ flags }) => (await handlers()).runStart(flags),
  }),
  defineCommand({
    name: 'continue',
    callsModels: true,
    args: '<id>',
    summary: 'Start a new session with an earlier one as its background',
    flags: {
      ...promptFlags,
      model: { ...startFlags.model, description: 'An alias or id (that of the earlier session)' },
      ...taskIdFlag,
      ...pick(sessionFlags, 'context-turns', 'context-max-tokens'),
      ...pick(launchFlags, 'template', 'artifact', 'var'),
      ...resumeFlags,
    },
    examples: ['continue 1a2b3c4d --no-ui --prompt "Now write a test for it"'],
    run: async ({ args: [id = ''], flags }) => (await handlers()).runContinue(id, flags),
  }),
  defineCommand({
    name: 'resume',
    callsModels: true,
    args: '<id>',
    summary: 'Take a session up again where it stopped',
    flags: resumeFlags,
    examples: ['resume 1a2b3c4d'],
    run: async ({ args: [id = ''], flags }) => (await handlers()).runResume(id, flags),
  }),
];
