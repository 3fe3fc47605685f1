import { PRESET_NAMES } from '../../domain/models/descriptors.ts';
import { type Command, defineCommand, type FlagSet, jsonFlag } from '../command.ts';

export const setupFlags = {
  yes: { type: 'boolean', description: 'Take the proposed bench with no questions; one that works is kept' },
  'api-keys': { type: 'boolean', description: 'Only ask for keys' },
  'add-alias': { type: 'string', value: 'name=id', description: 'Only save an alias' },
  ...jsonFlag,
} as const satisfies FlagSet;

export const keyFlags = {
  remove: { type: 'boolean', description: "Remove the provider's saved key" },
  verify: { type: 'boolean', negatable: 'only', description: 'Save the key without asking the provider about it' },
  ...jsonFlag,
} as const satisfies FlagSet;

export const modelsFlags = {
  search: { type: 'string', value: 'words', description: 'Show only the models and aliases that match' },
  refresh: { type: 'boolean', description: 'Fetch the catalog again' },
  check: { type: 'boolean', description: 'Check the models in your config; the exit code counts those that fail' },
  strict: { type: 'boolean', description: 'With --check: also fail on a built-in id that is no longer listed' },
  live: { type: 'boolean', description: 'With --check: also send one paid request to each alias of yours' },
  ...jsonFlag,
} as const satisfies FlagSet;

export const providerAddFlags = {
  preset: { type: 'string', choices: PRESET_NAMES, description: 'The kind of server, gateway or cloud' },
  url: { type: 'string', value: 'url', description: "Its OpenAI-compatible address, if not the preset's" },
  bearer: { type: 'string', value: 'token', description: 'Its bearer token, to be saved in .env' },
  'bearer-env': { type: 'string', value: 'name', description: 'The variable that holds its bearer token' },
  'token-command': {
    type: 'string',
    value: 'command',
    description: 'A command that prints a short-lived bearer token',
  },
  'pricing-in': { type: 'number', value: 'usd', description: 'Dollars for one input token' },
  'pricing-out': { type: 'number', value: 'usd', description: 'Dollars for one output token' },
  ...jsonFlag,
} as const satisfies FlagSet;

export const benchSaveFlags = {
  models: { type: 'list', value: 'a,b', description: 'Two or more aliases or ids' },
  ...jsonFlag,
} as const satisfies FlagSet;

export const doctorFlags = {
  fix: { type: 'boolean', description: 'Mend file modes and the registration, and sweep stale temporary files' },
  ...jsonFlag,
} as const satisfies FlagSet;

export const updateFlags = {
  yes: { type: 'boolean', description: 'Run the update without asking' },
} as const satisfies FlagSet;

export const modelsCommands: Command[] = [
  defineCommand({
    name: 'setup',
    summary: 'Find your keys, local servers and agents, and choose a bench',
    flags: setupFlags,
    examples: ['setup', 'setup --yes', 'setup --add-alias fast=google/gemini-3.6-flash'],
    run: async (invocation) => (await import('../onboarding/setup.ts')).setup(invocation),
  }),
  defineCommand({
    name: 'key',
    args: '[provider] [key]',
    summary: 'List your keys, or check and save one; with no key it asks, or reads standard input',
    flags: keyFlags,
    examples: ['key', 'key openrouter', 'key openai --remove'],
    run: async (invocation) => (await import('../models/key.ts')).key(invocation),
  }),
  defineCommand({
    name: 'models',
    summary: 'List the hosted models and the aliases, or check yours',
    flags: modelsFlags,
    examples: ['models --search "gemini flash"', 'models --check'],
    run: async (invocation) => (await import('../models/models.ts')).models(invocation),
  }),
  defineCommand({
    name: 'provider add',
    args: '<id>',
    summary: 'Add a model server, a gateway or a cloud endpoint',
    flags: providerAddFlags,
    examples: [
      'provider add ollama --preset ollama',
      'provider add azure --preset azure --url https://acme.openai.azure.com',
      'provider add lab --url https://lab.example/v1 --bearer-env LAB_TOKEN',
    ],
    run: async (invocation) => (await import('../models/provider.ts')).add(invocation),
  }),
  defineCommand({
    name: 'provider list',
    summary: 'List your local providers',
    flags: jsonFlag,
    run: async (invocation) => (await import('../models/provider.ts')).list(invocation),
  }),
  defineCommand({
    name: 'provider test',
    args: '<id>',
    summary: 'Check that a local provider answers, and list its models',
    flags: jsonFlag,
    run: async (invocation) => (await import('../models/provider.ts')).test(invocation),
  }),
  defineCommand({
    name: 'provider remove',
    args: '<id>',
    summary: 'Remove a local provider and its saved token',
    flags: jsonFlag,
    run: async (invocation) => (await import('../models/provider.ts')).remove(invocation),
  }),
  defineCommand({
    name: 'council save',
    args: '<name>',
    summary: 'Save a bench under a name',
    flags: benchSaveFlags,
    examples: ['council save mine --models gemini,gpt,claude'],
    run: async (invocation) => (await import('../models/benches.ts')).save(invocation),
  }),
  defineCommand({
    name: 'council list',
    summary: 'List the saved and built-in benches',
    flags: jsonFlag,
    run: async (invocation) => (await import('../models/benches.ts')).list(invocation),
  }),
  defineCommand({
    name: 'council show',
    args: '<name>',
    summary: "Show where each of a bench's members is routed",
    flags: jsonFlag,
    run: async (invocation) => (await import('../models/benches.ts')).show(invocation),
  }),
  defineCommand({
    name: 'doctor',
    summary: 'Check the keys, models and registration, and say how to mend them',
    flags: doctorFlags,
    run: async (invocation) => (await import('../models/doctor.ts')).doctor(invocation),
  }),
  defineCommand({
    name: 'update',
    summary: 'Install amicus again from where this copy came from',
    flags: updateFlags,
    run: async (invocation) => (await import('../models/update.ts')).update(invocation),
  }),
];
