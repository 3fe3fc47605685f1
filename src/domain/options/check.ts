// The one check of an option's value, whichever face it came by. It loads no schema library, as every launch runs it.

import { badArgs } from '../errors.ts';
import { isRecord } from '../json.ts';
import { matchChoice } from '../text/choice.ts';
import { shorten } from '../text/plain.ts';
import type { Option } from './option.ts';
import type { AnyOptions, OfferedOption } from './options.ts';

const isText = (value: unknown): value is string => typeof value === 'string';
const isTexts = (value: unknown): value is string[] => Array.isArray(value) && value.every(isText);

export const VALUE_TYPES: Record<Option['type'], { expected: string; holds(value: unknown): boolean }> = {
  boolean: { expected: 'true or false', holds: (value) => typeof value === 'boolean' },
  string: { expected: 'a string', holds: isText },
  number: { expected: 'a number above zero', holds: (value) => Number.isFinite(value) && Number(value) > 0 },
  integer: { expected: 'a whole number above zero', holds: (value) => Number.isInteger(value) && Number(value) > 0 },
  list: { expected: 'a list of strings', holds: isTexts },
  repeated: { expected: 'a list of strings', holds: isTexts },
  files: { expected: 'a path, or a list of paths', holds: (value) => isText(value) || isTexts(value) },
  pairs: {
    expected: 'an object whose values are strings',
    holds: (value) => isRecord(value) && Object.values(value).every(isText),
  },
};

function shown(value: unknown): string {
  if (isText(value)) return JSON.stringify(shorten(value, 80));
  return Array.isArray(value) ? 'a list of other values' : typeof value === 'object' ? 'an object' : String(value);
}

/** Reads a value that a person typed as text. Text that is no value of the option's type is left for the check. */
export function fromText({ type }: Pick<Option, 'type'>, value: unknown): unknown {
  if (!isText(value)) return value;
  if (type === 'list') return value.split(/[,\n]/).flatMap((item) => item.trim() || []);
  if (type === 'repeated') return value.split('\n').flatMap((item) => item.trim() || []);
  const word = type === 'boolean' && matchChoice(['true', 'false'], value);
  if (word) return word === 'true';
  const isNumber = (type === 'number' || type === 'integer') && value.trim() !== '' && !Number.isNaN(Number(value));
  return isNumber ? Number(value) : value;
}

/** Returns the value, with each choice in its own letter case. `label` is the option as the user wrote it. */
export function checkValue(
  option: Pick<Option, 'type' | 'choices' | 'max' | 'value'>,
  value: unknown,
  label: string,
): unknown {
  const { type, choices, max } = option;
  const { expected, holds } = VALUE_TYPES[type];
  if (!holds(value) || (max !== undefined && Number(value) > max)) {
    const wanted = choices && type === 'string' ? `one of ${choices.join(', ')}` : expected;
    const limit = max === undefined ? '' : `, up to ${max}`;
    throw badArgs(`${label} cannot be ${shown(value)}.`, `Give ${wanted}${limit}.`);
  }
  if (!choices) return value;
  const choose = (typed: unknown): string => {
    const choice = matchChoice(choices, typed);
    if (choice) return choice;
    const problem = type === 'string' ? 'cannot be' : `has no ${option.value}`;
    throw badArgs(`${label} ${problem} ${shown(typed)}.`, `Choose from: ${choices.join(', ')}.`);
  };
  return Array.isArray(value) ? value.map(choose) : choose(value);
}

/**
 * Checks the values that a face holds under its own names, and returns them under the table's. Null and undefined
 * leave an option unset. `label` gives an option's name as errors show it.
 */
export function readOptions(
  offered: readonly OfferedOption[],
  givenFor: (option: OfferedOption) => unknown,
  label: (name: string) => string = (name) => name,
): AnyOptions {
  const entries = offered.flatMap((option) => {
    const given = givenFor(option);
    if (given === undefined || given === null) return [];
    const value = checkValue(option, given, label(option.name));
    return [[option.key, option.opposite ? !value : value]];
  });
  return Object.fromEntries(entries);
}
