// What derives from the option table for every face: the options' types, their names, and their spelling in messages.

import type { Mention } from '../phrase.ts';
import type { Face, Operation, Option, ValueByType } from './option.ts';
import { OPTIONS } from './table.ts';

type Table = typeof OPTIONS;
export type OptionName = keyof Table;

type ValueOf<Entry extends Option> = Entry extends { type: 'string'; choices: readonly (infer Choice)[] }
  ? Choice
  : ValueByType[Entry['type']];

/** Any of the options, whichever operation takes them. */
export type AnyOptions = { -readonly [Name in keyof Table]?: ValueOf<Table[Name]> };

/** The options that an operation takes. For a union of operations, those that all of them take. */
export type OptionsOf<Taker extends Operation> = Pick<
  AnyOptions,
  { [Name in OptionName]: [Taker] extends [Table[Name]['operations'][number]] ? Name : never }[OptionName]
>;

/** The options that a face offers, under that face's names. For faces that keep the table's camel case. */
export type FieldsOf<Offerer extends Face> = {
  -readonly [Name in keyof Table as Offerer extends Table[Name]['faces'][number]
    ? Table[Name] extends { names: Record<Offerer, infer Own extends string> }
      ? Own
      : Name
    : never]?: ValueOf<Table[Name]>;
};

/** An option as one face offers it. */
export interface OfferedOption extends Option {
  key: OptionName;
  /** The face's name for it. A flag's name has no dashes in front. */
  name: string;
  /** The face's true is the option's false. */
  opposite: boolean;
}

const WORD_SEPARATORS: Partial<Record<Face, string>> = { cli: '-', action: '_' };

function offer(face: Face, key: OptionName): OfferedOption {
  const entry: Option = OPTIONS[key];
  const separator = WORD_SEPARATORS[face];
  const derived = separator ? key.replace(/[A-Z]/g, (letter) => separator + letter.toLowerCase()) : key;
  return { ...entry, key, name: entry.names?.[face] ?? derived, opposite: entry.oppositeOn?.includes(face) ?? false };
}

/** The options that a face offers for any of these operations, or for any operation at all. */
export function optionsOn(face: Face, ...wanted: Operation[]): OfferedOption[] {
  const isWanted = (operation: Operation): boolean => wanted.length === 0 || wanted.includes(operation);
  return (Object.entries(OPTIONS) as [OptionName, Option][])
    .filter(([, { faces, operations }]) => faces.includes(face) && operations.some(isWanted))
    .map(([key]) => offer(face, key));
}

/** The option's line of help, with its default. */
export function helpOf({ help, helpFor, default: unset }: Option, operation?: Operation): string {
  return (operation && helpFor?.[operation]) ?? (unset === undefined ? help : `${help} (${unset})`);
}

function asFlag({ name, opposite, cli }: OfferedOption, value: Mention['value']): string {
  if (cli?.positional) return name;
  if (value !== undefined && typeof value !== 'boolean') return `--${name} ${value}`;
  return cli?.negatable && (value ?? true) === opposite ? `--no-${name}` : `--${name}`;
}

/** Names an option in a `phrase`, with the value to give it if there is one: `option('gateway', 'direct')`. */
export function option(key: OptionName, value?: Mention['value']): Mention {
  return { name: key, value, asFlag: asFlag(offer('cli', key), value) };
}

/** Spells options as `name` or `name: value`, for a face that has no flags and offers these. */
export function spellAsField(offered: readonly OfferedOption[]): (mention: Mention) => string {
  return ({ name: key, value, asFlag }) => {
    const found = offered.find((candidate) => candidate.key === key);
    if (!found) return `${asFlag} (on the command line only)`;
    if (value === undefined) return found.name;
    if (typeof value === 'boolean') return `${found.name}: ${value !== found.opposite}`;
    const typed = String(value);
    if (found.type === 'number' || found.type === 'integer') return `${found.name}: ${typed}`;
    if (found.type === 'list') return `${found.name}: ${JSON.stringify(typed.split(','))}`;
    if (found.type === 'pairs') return `${found.name}: ${JSON.stringify(Object.fromEntries([typed.split('=')]))}`;
    return `${found.name}: ${JSON.stringify(value)}`;
  };
}
