import { type Command, defineCommand, jsonFlag } from '../command.ts';
import { packSaveFlags } from '../packs/flags.ts';

const handlers = (): Promise<typeof import('../packs/handlers.ts')> => import('../packs/handlers.ts');

export const packsCommands: Command[] = [
  defineCommand({
    name: 'pack save',
    group: 'packs',
    args: '<name>',
    summary: 'Save launch settings under a name',
    flags: packSaveFlags,
    examples: ['pack save release --kind council --bench gemini,gpt,deepseek --debate --max-cost 2'],
    run: async (invocation) => (await handlers()).save(invocation),
  }),
  defineCommand({
    name: 'pack list',
    group: 'packs',
    summary: 'List the saved packs',
    flags: jsonFlag,
    run: async (invocation) => (await handlers()).list(invocation),
  }),
  defineCommand({
    name: 'pack show',
    group: 'packs',
    args: '<name|file>',
    summary: 'Show what a pack holds',
    flags: jsonFlag,
    run: async (invocation) => (await handlers()).show(invocation),
  }),
  defineCommand({
    name: 'pack rm',
    group: 'packs',
    args: '<name>',
    summary: 'Delete a saved pack',
    flags: jsonFlag,
    run: async (invocation) => (await handlers()).remove(invocation),
  }),
  defineCommand({
    name: 'template list',
    group: 'packs',
    summary: 'List the prompt templates',
    flags: jsonFlag,
    run: async (invocation) => (await handlers()).templates(invocation),
  }),
  defineCommand({
    name: 'template show',
    group: 'packs',
    args: '<name|file>',
    summary: 'Print a prompt template',
    flags: jsonFlag,
    run: async (invocation) => (await handlers()).template(invocation),
  }),
];
