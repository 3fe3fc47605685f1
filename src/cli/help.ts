import { COMMON_FLAGS } from './arguments.ts';
import { type Command, type FlagSet, flagUsage, groupCommands } from './command.ts';
import { print } from './output.ts';

const DESCRIPTION = [
  'A second opinion you can act on, from several models at once.',
  'New here? Try `amicus demo`, then `amicus setup` and `amicus review`.',
  'In a council, a bench of models, each in a seat, reviews and votes, and a chair sums up. The gate is the pass or fail.',
  'A fanout sends one prompt to many models, as a wave. A leg is one model’s part in a run.',
  'To fold a session is to end it with a summary.',
];

function section(heading: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : ['', `  ${heading}`, ...lines.map((line) => `    ${line}`)];
}

/** The width of a first column that holds these, with its gap. */
function columnWidth(cells: readonly string[]): number {
  return Math.max(...cells.map((cell) => cell.length)) + 4;
}

function flagLines(flags: FlagSet): string[] {
  const rows = Object.entries(flags).map(([name, flag]) => ({ usage: flagUsage(name, flag), flag }));
  const width = columnWidth(rows.map(({ usage }) => usage));
  return rows.map(({ usage, flag }) => usage.padEnd(width) + flag.description);
}

function commandHelp({ name, args, summary, flags, examples = [] }: Command): string[] {
  return [
    ...section('Description', [summary]),
    ...section('Usage', [['$ amicus', name, args, '[options]'].filter(Boolean).join(' ')]),
    ...section('Options', flagLines({ ...flags, ...COMMON_FLAGS })),
    ...section(
      'Examples',
      examples.map((example) => `$ amicus ${example}`),
    ),
  ];
}

function listHelp(commands: readonly Command[]): string[] {
  const width = columnWidth(commands.map(({ name }) => name));
  const version = { type: 'boolean', short: 'v', description: 'Show the version' } as const;
  return [
    ...section('Description', DESCRIPTION),
    ...section('Usage', ['$ amicus <command> [options]', '$ amicus <command> --help']),
    ...groupCommands(commands).flatMap(({ heading, members }) =>
      section(
        heading,
        members.map(({ name, summary }) => name.padEnd(width) + summary),
      ),
    ),
    ...section('Options', flagLines({ ...COMMON_FLAGS, version })),
  ];
}

/** Prints the help of one command, or the list of those given. */
export function printHelp(commands: readonly Command[], only?: Command): void {
  print(`${(only ? commandHelp(only) : listHelp(commands)).join('\n')}\n\n`);
}
