import { PRESET_NAMES } from '../../domain/models/descriptors.ts';
import { type FlagSet, jsonFlag } from '../command.ts';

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
  fix: { type: 'boolean', description: 'Fix file modes and the registration, and sweep stale temporary files' },
  ...jsonFlag,
} as const satisfies FlagSet;

export const updateFlags = {
  yes: { type: 'boolean', description: 'Run the update without asking' },
} as const satisfies FlagSet;
