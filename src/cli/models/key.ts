import type { KeyChange, KeyList } from '../../domain/documents/setup/keys.ts';
import { badArgs } from '../../domain/errors.ts';
import { keyHolder, listKeys, readStdinText, removeKey, saveKey } from '../../features/models/keys/keys.ts';
import type { Invocation } from '../command.ts';
import { canAsk } from '../onboarding/terminal.ts';
import { printNotice, printResult } from '../output.ts';
import { formatTable } from '../table.ts';
import type { keyFlags } from './flags.ts';

const STDIN_WAIT_MS = 5000;

function describeKeys({ keys }: KeyList): string {
  const rows = keys.map(({ provider, masked, variable, source }) => [
    provider,
    masked ?? 'not set',
    variable,
    source ?? '',
  ]);
  return `${formatTable(['provider', 'key', 'variable', 'from'], rows)}\n\nSave one with: amicus key <provider>`;
}

function describeChange({ provider, change, verified, path }: KeyChange): string {
  if (change === 'saved') {
    return `The key for ${provider} ${verified ? 'works, and is saved' : 'is saved, unchecked,'} in ${path}`;
  }
  return change === 'removed' ? `Removed the key for ${provider} from ${path}` : `${path} has no key for ${provider}.`;
}

/** An agent's shell may hold standard input open and never write to it. Only `-` asks to wait for ever. */
async function pipedKey(provider: string): Promise<string> {
  const timer = setTimeout(() => process.stdin.destroy(), STDIN_WAIT_MS);
  const text = await readStdinText('The key')
    .catch((error: unknown) => (process.stdin.readableAborted ? '' : Promise.reject(error)))
    .finally(() => clearTimeout(timer));
  if (text.trim()) return text;
  throw badArgs(
    'No key was given, and there is no terminal to ask on.',
    `Pipe it in: <command> | amicus key ${provider} -`,
  );
}

async function obtainKey(provider: string, typed: string | undefined): Promise<string> {
  if (typed === '-') return readStdinText('The key');
  if (typed !== undefined) return typed;
  return canAsk() ? (await import('../onboarding/ask-key.ts')).askForKey(provider) : pipedKey(provider);
}

export async function key({ args: [provider, typed], flags }: Invocation<typeof keyFlags>): Promise<number> {
  if (flags.remove && (provider === undefined || typed !== undefined)) {
    throw badArgs('--remove takes a provider, and no key.', 'Write amicus key <provider> --remove.');
  }
  if (provider === undefined) {
    printResult(listKeys(), flags.json, describeKeys);
    return 0;
  }
  const holder = keyHolder(provider);
  const change = flags.remove
    ? await removeKey(holder)
    : await saveKey(holder, await obtainKey(holder.id, typed), flags);
  printResult(change, flags.json, describeChange);
  change.notices.forEach(printNotice);
  return 0;
}
