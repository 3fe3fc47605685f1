import spawn from 'cross-spawn';
import type { InitStep } from '../../domain/documents/setup/init.ts';
import { AmicusError, badArgs, messageOf } from '../../domain/errors.ts';
import type { ServerFields } from '../../domain/hosts.ts';
import { parseJson, sortedJson } from '../../domain/json.ts';
import { readHostConfig, writeHostConfig } from './config-file.ts';
import { type Host, ownServer } from './hosts.ts';

export type Outcome = Pick<InitStep, 'status' | 'message' | 'hint' | 'fields'>;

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
      `Fix that file, then run amicus init --${host.id} again.`,
    );
  }
}

/** The entry starts this install, and needs no repair. */
export function isCurrent(host: Host, entry: Record<string, unknown>): boolean {
  const { command, args } = entry;
  return sortedJson({ command, args }) === sortedJson(ownServer()) && !host.repairs?.(entry);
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
  const hint = host.advice?.(entry ?? {});
  if (entry && isCurrent(host, entry)) return { status: 'unchanged', hint };
  const fields = { ...ownServer(), ...(entry ? host.repairs?.(entry) : host.defaults) };
  if (dryRun || entry || !addedByClaude(host, text, fields)) {
    const edited = withConfig(host, (latest) => host.format.set(latest, fields));
    if (!dryRun) writeHostConfig(host.configPath, edited);
  }
  return { status: entry ? 'updated' : 'added', hint, fields };
}

export function unregisterServer(host: Host, dryRun: boolean): Outcome {
  const edited = withConfig(host, (text) => host.format.read(text) && host.format.remove(text));
  if (edited === undefined) return { status: 'unchanged' };
  if (!dryRun) writeHostConfig(host.configPath, edited);
  return { status: 'removed' };
}
