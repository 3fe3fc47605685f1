import type { Face, Operation } from '../../src/domain/options/option.ts';
import { helpOf, type OfferedOption, option, optionsOn } from '../../src/domain/options/options.ts';

const COMMANDS: Record<Operation, string> = {
  review: 'review',
  ask: 'ask',
  council: 'council run',
  councilResume: 'council resume',
  prove: 'prove',
  demo: 'demo',
  fanout: 'fanout',
  start: 'start',
  continue: 'continue',
  resume: 'resume',
};

/** The library has no call for sessions, and the Action only reviews. */
const COLUMNS: [title: string, face: Face, operations: Operation[]][] = [
  ['Flag', 'cli', []],
  ['Library', 'library', ['review', 'council', 'councilResume', 'prove', 'fanout']],
  ['MCP', 'mcp', []],
  ['Pack', 'pack', []],
  ['Config', 'config', []],
  ['Team', 'team', ['review']],
  ['Action', 'action', ['review']],
];

const INTRO = `# Options

Use this page to find what an option is called where you want to set it. A ceiling of one dollar, for example, is
\`--max-cost 1\` on the command line, \`maxCost: 1\` in the library, over MCP, in a pack and in config.json, and
\`max_cost: 1\` in a workflow. \`npm run generate\` writes this page from the option table.

- What you pass beats a pack, and a pack beats the config. In a review, [the team's rules](team-rules.md) come between
  the pack and the config, and their limits hold whenever they are the lower.
- A value gets the same check wherever it is set. Numbers are above zero, and a choice may be in any letter case.
- On the command line, a repeated list, \`--focus\`, \`--prompt\` or \`--prompt-file\` adds to the first. A second file for
  a flag that reads only one is refused. For any other flag, the later value wins.
- In \`amicus_review\` and \`amicus_council_run\`, the argument \`timeout\` is called \`timeoutMinutes\`.
- A name marked † means the opposite: \`noContext: true\` is \`includeContext: false\`.`;

function nameOn(face: Face, offered: OfferedOption | undefined): string {
  if (!offered) return '';
  const { key, name, opposite, cli } = offered;
  if (face !== 'cli') return `\`${name}\`${opposite ? ' †' : ''}`;
  if (cli?.positional) return 'the arguments';
  if (cli?.negatable === true) return `\`--[no-]${name}\``;
  return `\`${option(key).asFlag}\`${opposite && !cli?.negatable ? ' †' : ''}`;
}

function row(entry: OfferedOption): string {
  const names = COLUMNS.map(([, face, operations]) =>
    nameOn(
      face,
      optionsOn(face, ...operations).find(({ key }) => key === entry.key),
    ),
  );
  const choices =
    entry.choices && !entry.help.includes(entry.choices.join(', ')) ? `: ${entry.choices.join(', ')}` : '';
  const meaning = helpOf({ ...entry, help: entry.help + choices }).replaceAll('<', '&lt;');
  return `| ${[meaning, ...names, entry.operations.map((operation) => COMMANDS[operation]).join(', ')].join(' | ')} |`;
}

export function generate(): Record<string, string> {
  const titles = ['Meaning', ...COLUMNS.map(([title]) => title), 'Commands'];
  // Every option has a name in the library's terms, since those are the code's own.
  const table = [`| ${titles.join(' | ')} |`, `|${'---|'.repeat(titles.length)}`, ...optionsOn('library').map(row)];
  return { 'docs/options.md': `${INTRO}\n\n${table.join('\n')}\n` };
}
