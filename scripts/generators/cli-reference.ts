import { type Command, flagUsage, groupCommands } from '../../src/cli/command.ts';
import { commands } from '../../src/cli/commands/index.ts';

function section(command: Command): string {
  const cell = (text: string): string => text.replaceAll('|', '\\|');
  const rows = Object.entries(command.flags).map(
    ([name, flag]) => `| \`${cell(flagUsage(name, flag))}\` | ${cell(flag.description).replaceAll('<', '&lt;')} |`,
  );
  const usage = `amicus ${command.name} ${command.args ?? ''}`.trim();
  const examples = (command.examples ?? []).map((example) => `amicus ${example}`);
  return [
    `### amicus ${command.name}`,
    command.summary,
    ['```', usage, ...examples, '```'].join('\n'),
    ...(rows.length > 0 ? [['| Flag | Meaning |', '|---|---|', ...rows].join('\n')] : []),
  ].join('\n\n');
}

export function generate(): Record<string, string> {
  const intro =
    'Generated from the command definitions by `npm run generate`. `am` is short for `amicus`. ' +
    'Flags take `--name value` or `--name=value`. Every command accepts `--help`, and `--cwd <dir>` to pick the project.';
  const groups = groupCommands(commands).flatMap(({ heading, members }) => [`## ${heading}`, ...members.map(section)]);
  return { 'docs/cli.md': `${['# Command reference', intro, ...groups].join('\n\n')}\n` };
}
