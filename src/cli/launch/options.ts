// The command line's side of the option table: flags from options, and options from what was typed.

import { badArgs } from '../../domain/errors.ts';
import { fromText, readOptions } from '../../domain/options/check.ts';
import type { Operation, Option } from '../../domain/options/option.ts';
import {
  type AnyOptions,
  helpOf,
  type OfferedOption,
  type OptionsOf,
  optionsOn,
} from '../../domain/options/options.ts';
import { type Command, defineCommand, type Flag, type FlagSet, type Invocation } from '../command.ts';

/** Numbers and choices stay text in the parser, so that they get the same check as on every other face. */
const FLAG_TYPES: Record<Option['type'], Flag['type']> = {
  boolean: 'boolean',
  string: 'string',
  number: 'string',
  integer: 'string',
  list: 'list',
  repeated: 'repeated',
  files: 'repeated',
  pairs: 'repeated',
};

function flagOf(option: OfferedOption, operation?: Operation): Flag {
  const { type, value, choices, cli: { help, negatable, aliases, repeats } = {} } = option;
  return {
    type: FLAG_TYPES[type],
    description: (help ?? helpOf(option, operation)) + (type === 'repeated' || type === 'pairs' ? '; repeats' : ''),
    value: type === 'list' && choices ? choices.join(',') : (value ?? choices?.join('|')),
    negatable,
    aliases,
    repeats,
  };
}

/** The flags of these options. `--cwd` is left out, since every command has it. */
export function flagsOf(options: readonly OfferedOption[], operation?: Operation): FlagSet {
  const flagged = options.filter(({ key, cli }) => key !== 'project' && !cli?.positional);
  return Object.fromEntries(flagged.map((option) => [option.name, flagOf(option, operation)]));
}

function pairsOf(typed: readonly string[], flag: string): Record<string, string> {
  const entries = typed.map((pair) => {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (key === undefined) throw badArgs(`--${flag} "${pair}" has no key=value form.`, `Write --${flag} key=value.`);
    return [key.trim(), value];
  });
  return Object.fromEntries(entries);
}

export function optionsFromFlags(options: readonly OfferedOption[], { args, flags }: Invocation): AnyOptions {
  const typedFor = (option: OfferedOption): unknown => {
    const typed = option.cli?.positional ? args : (flags as Record<string, unknown>)[option.name];
    return option.type === 'pairs' && Array.isArray(typed) ? pairsOf(typed, option.name) : fromText(option, typed);
  };
  return readOptions(options, typedFor, (name) => `--${name}`);
}

interface LaunchCommand<Taker extends Operation, Flags extends FlagSet> extends Omit<Command<Flags>, 'run'> {
  /** The command takes this operation's options. Its own `flags` say only how the run is shown. */
  operation: Taker;
  run(options: OptionsOf<Taker>, invocation: Invocation<Flags>): Promise<number>;
}

/** A command that calls models. */
export function defineLaunch<Taker extends Operation, const Flags extends FlagSet>({
  operation,
  flags,
  run,
  ...command
}: LaunchCommand<Taker, Flags>): Command {
  return defineCommand<Flags>({
    ...command,
    callsModels: true,
    // Every command is defined at each start, and only one needs its flags.
    get flags(): Flags {
      return { ...flagsOf(optionsOn('cli', operation), operation), ...flags };
    },
    run: (invocation) => run(optionsFromFlags(optionsOn('cli', operation), invocation), invocation),
  });
}
