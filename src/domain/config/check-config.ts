import { badArgs } from '../errors.ts';
import { isRecord } from '../json.ts';
import { isHttpUrl, isLocalId, LOCAL_ID_RULE, LOCAL_PRESETS } from '../models/providers.ts';
import { type Config, PRICE_TIERS } from './config.ts';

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

function fields(checks: Record<string, Check>, required?: string): Check {
  return (value, key) => {
    if (!isRecord(value)) return key ? `"${key}" must be an object` : 'it must hold one JSON object';
    const problems = Object.entries(checks).map(([name, check]) => {
      // People write null to unset a key.
      if (value[name] === null) delete value[name];
      return value[name] === undefined && name !== required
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

const providerFields = fields(
  {
    type: oneOf(['openai-compatible']),
    baseURL: must('an http or https URL', (value) => isText(value) && isHttpUrl(value)),
    flavor: oneOf([...Object.keys(LOCAL_PRESETS), 'generic']),
    name: text,
    apiKeyEnv: text,
    pricing: fields({ prompt: rate, completion: rate }),
  },
  'baseURL',
);

const provider: Check = (value, key) =>
  isLocalId(key.slice('providers.'.length)) ? providerFields(value, key) : `"${key}" needs an id of ${LOCAL_ID_RULE}`;

const configFields = fields({
  default: text,
  chair: text,
  council: text,
  aliases: named(text),
  councils: named(texts),
  routing: fields({ prefer: oneOf(['direct', 'openrouter']), tier: oneOf(PRICE_TIERS) }),
  providers: named(provider),
  fallbacks: fields({ enabled: boolean, maxSubstitutions: wholeNumber(0), chains: named(texts) }),
  maxCostPerMtok: number,
  maxCost: number,
  workspace: fields({ autoOpen: boolean }),
  outputBudget: wholeNumber(1),
  agents: named(fields({ command: text, args: texts, env: named(text) }, 'command')),
} satisfies Record<keyof Config, Check>);

/** Unknown keys pass, and stay. An error names the key and never its value, which may be a secret. */
export function checkConfig(value: unknown, path: string): Config {
  const problem = configFields(value, '');
  if (problem) throw badArgs(`The config file ${path} is not valid: ${problem}.`, 'Mend that key, or remove it.');
  return value as Config;
}
