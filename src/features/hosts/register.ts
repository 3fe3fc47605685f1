import spawn from 'cross-spawn';
import type { InitStep } from '../../domain/documents/setup/init.ts';
import { AmicusError, badArgs, messageOf } from '../../domain/errors.ts';
import type { ServerFields } from '../../domain/hosts.ts';
import { parseJson, sortedJson } from '../../domain/json.ts';
import { readHostConfig, writeHostConfig } from './config-file.ts';
import { type Host, ownServer } from './hosts.ts';

export type Outcome = Pick<InitStep, 'status' | 'message' | 'fields'>;

const CLAUDE_TIMEOUT_MS = 30_000;

/** Runs `work` on the text of the host's config, and words its failure. */
export function withConfig<Result>(host: Host, work: (text: string) => Result): Result {
  const text = readHostConfig(host.configPath);
  try {
    return work(text);
  } catch (error) {
    if (error instanceof AmicusError) throw error;
    throw badArgs(
      `${host.configPath} was left as it is, because ${messageOf(error)}.`,
      `Mend that file, then run amicus init --${host.id} again.`,
    );
  }
}

export function isOwnServer({ command, args }: Record<string, unknown>): boolean {
  return sortedJson({ command, args }) === sortedJson(ownServer());
}

/**
 * A running Claude Code rewrites its config often, and its own command takes its lock. That command cannot change an
 * entry, and takes a file with comments for a damaged one.
 */
function addedByClaude(host: Host, text: string, fields: ServerFields): boolean {
  if (host.id !== 'claude' || (text && parseJson(text) === undefined)) return false;
  const args = ['mcp', 'add-json', 'amicus', JSON.stringify(fields), '--scope', 'user'];
  const { status } = spawn.sync('claude', args, { stdio: 'ignore', timeout: CLAUDE_TIMEOUT_MS, windowsHide: true });
  return status === 0 && withConfig(host, host.format.read) !== undefined;
}

export function registerServer(host: Host, dryRun: boolean): Outcome {
  const { text, entry } = withConfig(host, (written) => ({ text: written, entry: host.format.read(written) }));
  if (entry && isOwnServer(entry)) return { status: 'unchanged' };
  const fields = entry ? ownServer() : { ...ownServer(), ...host.defaults };
  if (dryRun || entry || !addedByClaude(host, text, fields)) {
    const edited = withConfig(host, (latest) => host.format.set(latest, fields));
    if (!dryRun) writeHostConfig(host.configPath, edited);
  }
  return { status: entry ? 'updated' : 'added', fields };
}

export function unregisterServer(host: Host, dryRun: boolean): Outcome {
  const edited = withConfig(host, (text) => host.format.read(text) && host.format.remove(text));
  if (edited === undefined) return { status: 'unchanged' };
  if (!dryRun) writeHostConfig(host.configPath, edited);
  return { status: 'removed' };
}
