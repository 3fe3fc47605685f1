import { PACK_KINDS } from '../../domain/pack-names.ts';
import { type Command, defineCommand, type FlagSet, jsonFlag } from '../command.ts';
import { councilFlags, sessionFlags } from './launch-flags.ts';

export const packSaveFlags = {
  kind: { type: 'string', choices: PACK_KINDS, description: 'What the pack launches' },
  'from-run': { type: 'string', value: 'id', description: 'Start from the settings of a session, wave or council' },
  bench: { type: 'list', value: 'a,b|name', description: 'The models, or the name of a bench' },
  model: { type: 'string', value: 'model', description: 'The model of a solo pack' },
  chair: councilFlags.chair,
  critic: councilFlags.critic,
  lenses: councilFlags.lenses,
  debate: councilFlags.debate,
  timeout: councilFlags.timeout,
  'max-cost': councilFlags['max-cost'],
  gateway: councilFlags.gateway,
  agent: sessionFlags.agent,
  thinking: sessionFlags.thinking,
  'summary-length': sessionFlags['summary-length'],
  context: sessionFlags.context,
  'context-turns': sessionFlags['context-turns'],
  'context-max-tokens': sessionFlags['context-max-tokens'],
  'no-ui': { type: 'boolean', description: 'Run a solo pack with no window' },
  template: councilFlags.template,
  version: { type: 'string', value: 'x.y.z', description: 'Its version (1.0.0, then the next patch at each change)' },
  description: { type: 'string', value: 'text', description: 'What the pack is for' },
  ...jsonFlag,
} as const satisfies FlagSet;

const handlers = (): Promise<typeof import('../packs/handlers.ts')> => import('../packs/handlers.ts');

export const packsCommands: Command[] = [
  defineCommand({
    name: 'pack save',
    args: '<name>',
    summary: 'Save launch settings under a name',
    flags: packSaveFlags,
    examples: ['pack save release --kind council --bench gemini,gpt,deepseek --debate --max-cost 2'],
    run: async (invocation) => (await handlers()).save(invocation),
  }),
  defineCommand({
    name: 'pack list',
    summary: 'List the saved packs',
    flags: jsonFlag,
    run: async (invocation) => (await handlers()).list(invocation),
  }),
  defineCommand({
    name: 'pack show',
    args: '<name|file>',
    summary: 'Show what a pack holds',
    flags: jsonFlag,
    run: async (invocation) => (await handlers()).show(invocation),
  }),
  defineCommand({
    name: 'pack rm',
    args: '<name>',
    summary: 'Delete a saved pack',
    flags: jsonFlag,
    run: async (invocation) => (await handlers()).remove(invocation),
  }),
  defineCommand({
    name: 'template list',
    summary: 'List the prompt templates',
    flags: jsonFlag,
    run: async (invocation) => (await handlers()).templates(invocation),
  }),
  defineCommand({
    name: 'template show',
    args: '<name|file>',
    summary: 'Print a prompt template',
    flags: jsonFlag,
    run: async (invocation) => (await handlers()).template(invocation),
  }),
];
