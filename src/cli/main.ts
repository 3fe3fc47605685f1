import { errorDocument } from '../domain/error-document.ts';
import { badArgs, systemCodeOf } from '../domain/errors.ts';
import { nearestNames } from '../domain/text/nearest.ts';
import { logDefect } from '../features/about.ts';
import { parseArguments } from './arguments.ts';
import { Cancelled } from './cancelled.ts';
import type { Command } from './command.ts';
import { commands } from './commands/index.ts';
import { printJson, printNotice } from './output.ts';

async function showHelp(listed: readonly Command[], only?: Command): Promise<number> {
  (await import('./help.ts')).printHelp(listed, only);
  return 0;
}

/** Moves a leading `--cwd <dir>` behind the command's name, where the other flags are. */
function commandFirst(words: readonly string[]): { leading: string[]; rest: string[] } {
  const count = words[0] === '--cwd' ? 2 : words[0]?.startsWith('--cwd=') ? 1 : 0;
  return { leading: words.slice(0, count), rest: words.slice(count) };
}

function findCommand([first, second]: readonly string[]): Command | undefined {
  return commands.find(({ name }) => name === `${first} ${second}`) ?? commands.find(({ name }) => name === first);
}

function withoutCommand(words: readonly string[]): Promise<number> {
  const [first = '--help', second] = words;
  const group = commands.filter(({ name }) => name.startsWith(`${first} `));
  if (first === 'help') return showHelp(commands, findCommand(words.slice(1)));
  if (['--help', '-h'].includes(first)) return showHelp(commands);
  if (group.length > 0 && (second === '--help' || second === '-h')) return showHelp(group);
  const names = (group.length > 0 ? group : commands).map(({ name }) => name);
  if (group.length > 0 && (second === undefined || second.startsWith('-'))) {
    throw badArgs(`amicus ${first} needs a subcommand.`, `Choose one of: ${names.join(', ')}.`);
  }
  const typed = group.length > 0 ? `${first} ${second}` : first;
  const [nearest] = nearestNames(typed, [...names, ...names.map((name) => name.split(' ')[0] ?? name)]);
  const hint = nearest ? `Did you mean amicus ${nearest}?` : 'Run amicus --help to see the commands.';
  throw badArgs(`There is no command "${typed}".`, hint);
}

function reportFailure(error: unknown, command: Command | undefined, json: boolean): void {
  logDefect(error);
  const document = errorDocument(error, command?.name ?? null);
  const { message, hint } = document.error;
  if (json) printJson(document);
  else printNotice(hint ? `${message}\n  → ${hint}` : message);
}

/** A reader that has gone, as after `| head`, is no failure. A run in progress goes on, since it is being paid for. */
function ignoreClosedPipe(error: Error): void {
  if (!['EPIPE', 'EOF', 'ERR_STREAM_DESTROYED'].includes(systemCodeOf(error) ?? '')) throw error;
}

/** Resolves to the exit code. */
export async function main(words: readonly string[]): Promise<number> {
  process.stdout.on('error', ignoreClosedPipe);
  process.stderr.on('error', ignoreClosedPipe);
  const { leading, rest } = commandFirst(words);
  const command = findCommand(rest);
  try {
    if (rest.length === 0) {
      return await (await import('./onboarding/first-run.ts')).bareCommand(() => showHelp(commands));
    }
    if (!command) return await withoutCommand(rest);
    const invocation = parseArguments(command, [...leading, ...rest.slice(command.name.split(' ').length)]);
    if (invocation === 'help') return await showHelp(commands, command);
    if (command.callsModels && !invocation.flags['dry-run']) (await import('../features/launch/warm-up.ts')).warmUp();
    return await command.run(invocation);
  } catch (error) {
    reportFailure(error, command, words.includes('--json'));
    return error instanceof Cancelled ? Cancelled.exitCode : 1;
  }
}
