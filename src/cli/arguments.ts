// Values are kept as typed. Common parsers turn "007" into 7, or refuse the value "- fix this".

import { badArgs } from '../domain/errors.ts';
import { matchChoice } from '../domain/text/choice.ts';
import { nearestNames } from '../domain/text/nearest.ts';
import { type Command, type Flag, type FlagSet, flagUsage, type Invocation } from './command.ts';

type FlagValue = boolean | string | number | string[];

interface Spelling {
  name: string;
  flag: Flag;
  negated: boolean;
}

export const COMMON_FLAGS: FlagSet = {
  cwd: { type: 'string', value: 'dir', description: 'The project directory' },
  help: { type: 'boolean', short: 'h', description: 'Show help' },
};

function spellingsOf(flags: FlagSet): Map<string, Spelling> {
  const spellings = new Map<string, Spelling>();
  for (const [name, flag] of Object.entries(flags)) {
    for (const long of [name, ...(flag.aliases ?? [])]) spellings.set(`--${long}`, { name, flag, negated: false });
    if (flag.short) spellings.set(`-${flag.short}`, { name, flag, negated: false });
    if (flag.negatable) spellings.set(`--no-${name}`, { name, flag, negated: true });
  }
  return spellings;
}

function booleanValue({ name, negated }: Spelling, typed: string | undefined): boolean {
  if (typed === undefined || typed === 'true') return !negated;
  if (typed === 'false') return negated;
  throw badArgs(`--${name} takes no value, but was given "${typed}".`, `Write --${name} by itself.`);
}

function typedValue({ name, flag }: Spelling, typed: string, earlier: FlagValue | undefined): FlagValue {
  const soFar = Array.isArray(earlier) ? earlier : [];
  if (flag.type === 'repeated') return [...soFar, typed];
  if (flag.type === 'list') return [...soFar, ...typed.split(',').flatMap((item) => item.trim() || [])];
  if (flag.type === 'number') {
    if (typed.trim() !== '' && Number.isFinite(Number(typed))) return Number(typed);
    throw badArgs(`--${name} needs a number, but was given "${typed}".`, `Write ${flagUsage(name, flag)}.`);
  }
  if (flag.repeats && typeof earlier === 'string' && earlier !== typed) {
    if (flag.repeats === 'join') return `${earlier}\n\n${typed}`;
    throw badArgs(`--${name} was given twice, and takes one ${flag.value}.`, 'Join the two into one, and pass that.');
  }
  if (!flag.choices) return typed;
  const choice = matchChoice(flag.choices, typed);
  if (choice) return choice;
  throw badArgs(`--${name} cannot be "${typed}".`, `Choose one of: ${flag.choices.join(', ')}.`);
}

/** A flag whose value was forgotten must not take the next flag for it, even a misspelt one: that may be the ceiling. */
function isFlag(word: string, spellings: Map<string, Spelling>): boolean {
  const [name = ''] = word.split('=');
  if (name === '--' || spellings.has(name)) return true;
  return /^--[a-z][\w-]{3,}$/i.test(name) && nearestNames(name, spellings.keys()).length > 0;
}

function takeValue({ name, flag }: Spelling, rest: string[], spellings: Map<string, Spelling>): string {
  const next = rest.shift();
  if (next !== undefined && !isFlag(next, spellings)) return next;
  const dashes = next === undefined ? '' : ` If the value itself begins with a dash, write --${name}=<value>.`;
  throw badArgs(`--${name} needs a value.`, `Write ${flagUsage(name, flag)}.${dashes}`);
}

function checkArgumentCount(command: Command, args: string[]): void {
  const slots = command.args?.split(' ') ?? [];
  const usage = `Usage: amicus ${[command.name, ...slots].join(' ')}`;
  const missing = slots.filter((slot) => slot.startsWith('<'))[args.length];
  if (missing) throw badArgs(`amicus ${command.name} needs ${missing}.`, usage);
  if (args.length > slots.length && !command.args?.includes('...')) {
    // The surplus is not repeated, since it may be a key.
    const hint = `${usage}. Put quotes around a value that has spaces.`;
    throw badArgs(
      `amicus ${command.name} was given ${args.length - slots.length} more argument(s) than it takes.`,
      hint,
    );
  }
}

/** Returns `help` when the user asked for it. */
export function parseArguments(command: Command, words: readonly string[]): Invocation<FlagSet> | 'help' {
  const spellings = spellingsOf({ ...COMMON_FLAGS, ...command.flags });
  const flags: Record<string, FlagValue> = {};
  const args: string[] = [];
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') args.push(...rest.splice(0));
    else if (!/^--?[a-zA-Z]/.test(word)) args.push(word);
    else {
      const [, typedName = word, inlineValue] = /^([^=]*)=(.*)$/s.exec(word) ?? [];
      const spelling = spellings.get(typedName);
      if (!spelling) {
        const [nearest] = nearestNames(typedName, spellings.keys());
        const hint = nearest ? `Did you mean ${nearest}?` : `Run amicus ${command.name} --help to see its flags.`;
        throw badArgs(`amicus ${command.name} has no flag ${typedName}.`, hint);
      }
      const { name, flag } = spelling;
      if (name === 'help') return 'help';
      if (flag.type === 'boolean') flags[name] = booleanValue(spelling, inlineValue);
      else flags[name] = typedValue(spelling, inlineValue ?? takeValue(spelling, rest, spellings), flags[name]);
    }
  }
  checkArgumentCount(command, args);
  return { args, flags } as Invocation<FlagSet>;
}
