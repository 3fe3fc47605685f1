// How users name MCP servers: `--mcp name=...`, and the entries of a host's JSON config.

import { badArgs } from '../../domain/errors.ts';
import { fieldsOf } from '../../domain/json.ts';
import type { McpServerSpec } from '../../domain/leg/tools.ts';
import { option } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';

/** Splits at spaces outside quotes. A backslash is an ordinary character, as in a Windows path. */
function words(commandLine: string): string[] {
  const found = commandLine.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return found.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

export function serverFromFlag(flag: string): McpServerSpec {
  const equals = flag.indexOf('=');
  const name = flag.slice(0, Math.max(0, equals)).trim();
  const target = flag.slice(equals + 1).trim();
  const [command, ...args] = words(target);
  if (!/^[\w.-]+$/.test(name) || !command) {
    throw badArgs(
      phrase`${option('mcp')} needs a name and a server.`,
      'Write it as name=https://host/mcp or "name=command args".',
    );
  }
  if (!/^https?:\/\//i.test(target)) return { name, command, args };
  if (URL.canParse(target)) return { name, url: target };
  throw badArgs(`The address of the MCP server ${name} is not a URL.`, 'Write it as https://host/mcp.');
}

/** Undefined for an entry with neither a command nor a URL. Variables are filled in from `env`, as Claude Code does. */
export function serverFromEntry(name: string, entry: unknown, env: Record<string, string>): McpServerSpec | undefined {
  const expand = (value: unknown): string =>
    String(value).replace(
      /\$\{(\w+)(?::-([^}]{0,1000}))?\}/g,
      (_whole, variable: string, fallback?: string) => env[variable] || fallback || '',
    );
  const expandValues = (value: unknown): Record<string, string> =>
    Object.fromEntries(Object.entries(fieldsOf(value)).map(([key, text]) => [key, expand(text)]));
  const fields = fieldsOf(entry);
  if (typeof fields.url === 'string') return { name, url: expand(fields.url), headers: expandValues(fields.headers) };
  const [command, ...args] = [fields.command, fields.args ?? []].flat();
  if (typeof command !== 'string' || !command) return undefined;
  return {
    name,
    command: expand(command),
    args: args.map(expand),
    env: expandValues(fields.env ?? fields.environment),
  };
}

/** A session that could launch sessions would multiply its cost beyond any ceiling. */
export function isAmicus(server: McpServerSpec, cliPath: string): boolean {
  if (server.name.toLowerCase() === 'amicus') return true;
  if (!('command' in server) || server.args?.at(-1) !== 'mcp') return false;
  const namesAmicus = /(^|[\\/])(am|amicus[\w@.-]{0,40}([\\/](dist|bin)[\\/][\w.]{1,20})?)$/i;
  return [server.command, ...server.args].some((word) => word === cliPath || namesAmicus.test(word));
}
