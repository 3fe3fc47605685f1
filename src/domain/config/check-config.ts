import { badArgs } from '../errors.ts';
import { isRecord } from '../json.ts';
import { HOSTED_PROVIDERS, isHosted, PRESET_NAMES } from '../models/descriptors.ts';
import { isHttpUrl, isLocalId, LOCAL_ID_RULE } from '../models/providers.ts';
import { VALUE_TYPES } from '../options/check.ts';
import type { Option } from '../options/option.ts';
import { type FieldsOf, optionsOn } from '../options/options.ts';
import { nearestNames } from '../text/nearest.ts';
import { shorten } from '../text/plain.ts';
import { type Config, type LocalProvider, PRICE_TIERS, type ProviderSettings } from './config.ts';

/** Gives what is wrong with the value at `key`, or undefined. */
type Check = (value: unknown, key: string) => string | undefined;

function must(expected: string, holds: (value: unknown) => boolean): Check {
  return (value, key) => (holds(value) ? undefined : `"${key}" must be ${expected}`);
}

function oneOf(choices: readonly string[]): Check {
  return must(`one of ${choices.join(', ')}`, (value) => typeof value === 'string' && choices.includes(value));
}

function wholeNumber(least: number): Check {
  return must(`a whole number, ${least} or more`, (value) => Number.isInteger(value) && Number(value) >= least);
}

function fields(checks: Record<string, Check>, ...required: string[]): Check {
  return (value, key) => {
    if (!isRecord(value)) return key ? `"${key}" must be an object` : 'it must hold one JSON object';
    const problems = Object.entries(checks).map(([name, check]) => {
      // People write null to unset a key.
      if (value[name] === null) delete value[name];
      return value[name] === undefined && !required.includes(name)
        ? undefined
        : check(value[name], key ? `${key}.${name}` : name);
    });
    return problems.find(Boolean);
  };
}

function named(check: Check): Check {
  return (value, key) =>
    isRecord(value)
      ? Object.entries(value)
          .map(([name, entry]) => check(entry, `${key}.${name}`))
          .find(Boolean)
      : `"${key}" must be an object`;
}

const isText = (value: unknown): value is string => typeof value === 'string';
const text = must('a string', isText);
const texts = must('a list of strings', (value) => Array.isArray(value) && value.every(isText));
const number = must('a number', Number.isFinite);
const boolean = must('true or false', (value) => typeof value === 'boolean');
const rate = must(
  'dollars per token, 0 or more',
  (value) => (isText(value) || typeof value === 'number') && Number.isFinite(Number(value)) && Number(value) >= 0,
);

const RATE_CHECKS = { prompt: rate, completion: rate, cacheRead: rate, cacheWrite: rate };

const headerValue = must('a string of printable ASCII', (value) => isText(value) && /^[\t -~]*$/.test(value));
const headers: Check = (value, key) =>
  isRecord(value) && Object.keys(value).some((name) => !/^[\w!#$%&'*+.^`|~-]+$/.test(name))
    ? `"${key}" has a name that no HTTP header can have`
    : named(headerValue)(value, key);

const SETTINGS_CHECKS = {
  concurrency: wholeNumber(1),
  headers,
  query: named(text),
  prices: named(fields(RATE_CHECKS, 'prompt', 'completion')),
} satisfies Record<keyof ProviderSettings, Check>;

const LOCAL_CHECKS = {
  type: oneOf(['openai-compatible']),
  baseURL: must('an http or https URL', (value) => isText(value) && isHttpUrl(value)),
  flavor: oneOf([...PRESET_NAMES, 'generic']),
  name: text,
  apiKeyEnv: text,
  tokenCommand: text,
  pricing: fields(RATE_CHECKS),
  unpriced: boolean,
  ...SETTINGS_CHECKS,
} satisfies Record<keyof LocalProvider, Check>;

const provider: Check = (value, key) => {
  const id = key.slice('providers.'.length);
  const [meant] = isLocalId(id) && isRecord(value) && !('baseURL' in value) ? nearestNames(id, HOSTED_PROVIDERS) : [];
  if (meant) return `"${key}" has no baseURL, and may be a misspelling of "${meant}"`;
  if (isLocalId(id)) return fields(LOCAL_CHECKS, 'baseURL')(value, key);
  if (isHosted(id) && !(isRecord(value) && 'baseURL' in value)) return fields(SETTINGS_CHECKS)(value, key);
  return `"${key}" needs an id of ${LOCAL_ID_RULE}`;
};

function optionCheck({ type, choices }: Option): Check {
  // A stored config may switch a limit off with 0, which no other face takes.
  if (type === 'number') return number;
  return choices && type === 'string' ? oneOf(choices) : must(VALUE_TYPES[type].expected, VALUE_TYPES[type].holds);
}

/** The defaults for a launch's options. */
const OPTION_CHECKS = Object.fromEntries(
  optionsOn('config').map((option) => [option.name, optionCheck(option)]),
) as Record<keyof FieldsOf<'config'>, Check>;

const CONFIG_CHECKS = {
  ...OPTION_CHECKS,
  aliases: named(text),
  councils: named(texts),
  routing: fields({ prefer: oneOf(['direct', 'openrouter']), tier: oneOf(PRICE_TIERS) }),
  providers: named(provider),
  fallbacks: fields({ enabled: boolean, maxSubstitutions: wholeNumber(0), chains: named(texts) }),
  maxCostPerMtok: number,
  monthlyBudget: must('a number of dollars, 0 or more', (value) => typeof value === 'number' && value >= 0),
  workspace: fields({ autoOpen: boolean }),
  outputBudget: wholeNumber(1),
  runsDir: must('the path of a directory', (value) => isText(value) && value.trim() !== '' && !value.includes('\0')),
  agents: named(fields({ command: text, args: texts, env: named(text) }, 'command')),
  sandbox: fields({
    container: must(
      'a command with the image last, such as ["docker", "run", "node:22"]',
      (value) => Array.isArray(value) && value.length >= 2 && value.every(isText),
    ),
    read: texts,
    agentPaths: texts,
    agents: boolean,
  }),
} satisfies Record<keyof Config, Check>;

/** Unknown keys pass, and stay. An error names the key and never its value, which may be a secret. */
export function checkConfig(value: unknown, path: string): Config {
  const problem = fields(CONFIG_CHECKS)(value, '');
  if (problem) throw badArgs(`The config file ${path} is not valid: ${problem}.`, 'Fix that key, or remove it.');
  return value as Config;
}

function unknownKeys(value: object, known: object, path: string): { key: string; meant: string | undefined }[] {
  const names = Object.keys(known);
  return Object.keys(value)
    .filter((name) => !names.includes(name))
    .map((name) => ({ key: `${path}${shorten(name, 60)}`, meant: nearestNames(name, names)[0] }));
}

function describeUnknown({ key, meant }: { key: string; meant: string | undefined }): string {
  return `config.json has "${key}", which amicus does not understand.${meant ? ` Did you mean "${meant}"?` : ''}`;
}

/** A notice for each setting of one provider that has no effect. */
export function unknownProviderSettings(id: string, settings: ProviderSettings & Partial<LocalProvider>): string[] {
  const path = `providers.${id}.`;
  return [
    ...unknownKeys(settings, isHosted(id) ? SETTINGS_CHECKS : LOCAL_CHECKS, path),
    ...unknownKeys(settings.pricing ?? {}, RATE_CHECKS, `${path}pricing.`),
    ...Object.entries(settings.prices ?? {}).flatMap(([model, rates]) =>
      unknownKeys(rates, RATE_CHECKS, `${path}prices.${model}.`),
    ),
  ].map(describeUnknown);
}

/** A notice for each top-level key that looks like a misspelling of a known one. Others may belong to another version. */
export function misspeltSettings(config: Config): string[] {
  return unknownKeys(config, CONFIG_CHECKS, '')
    .filter(({ meant }) => meant)
    .map(describeUnknown);
}
