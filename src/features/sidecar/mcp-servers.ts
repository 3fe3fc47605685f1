import { resolve } from 'node:path';
import { badArgs, messageOf } from '../../domain/errors.ts';
import { fieldsOf, isRecord, type JsonObject } from '../../domain/json.ts';
import type { AgentMode, McpServerSpec } from '../../domain/leg/tools.ts';
import { environmentWithoutKeys } from '../../store/child-environment.ts';
import { isFile } from '../../store/files/inspect.ts';
import { readUserJson } from '../../store/files/user-json.ts';
import { packagePath } from '../../store/install.ts';
import { claudeConfigPath } from '../../store/paths.ts';
import type { SessionOptions } from '../launch/options.ts';
import { isAmicus, serverFromEntry, serverFromFlag } from './mcp-server-settings.ts';

function enabledEntries(servers: Record<string, unknown>): [string, unknown][] {
  return Object.entries(servers).filter(([, entry]) => !fieldsOf(entry).disabled && fieldsOf(entry).enabled !== false);
}

/** The user's own settings only: a project's .mcp.json names programs that they may never have approved. */
function inheritedServers(project: string, notices: string[]): McpServerSpec[] {
  const path = claudeConfigPath();
  if (!isFile(path)) return [];
  let settings: JsonObject = {};
  try {
    settings = fieldsOf(readUserJson(path, "Claude Code's settings"));
  } catch (error) {
    notices.push(`No MCP server is inherited. ${messageOf(error)}`);
  }
  const projects = fieldsOf(settings.projects);
  const local = fieldsOf(projects[project] ?? projects[project.replaceAll('\\', '/')]);
  const disabled = [local.disabledMcpServers].flat();
  const env = environmentWithoutKeys();
  return enabledEntries({ ...fieldsOf(settings.mcpServers), ...fieldsOf(local.mcpServers) })
    .flatMap(([name, entry]) => serverFromEntry(name, entry, env) ?? [])
    .filter((server) => !disabled.includes(server.name) && !isAmicus(server, packagePath('dist', 'cli.js')));
}

function configuredServers(file: string): McpServerSpec[] {
  const config = readUserJson(resolve(file), 'The MCP config');
  const fields = fieldsOf(config);
  const servers = fields.mcpServers ?? fields.servers ?? fields.mcp ?? config;
  const hint = 'Write it as {"mcpServers": {"name": {"command": "...", "args": []}}}.';
  if (!isRecord(servers)) throw badArgs(`The MCP config ${file} names no servers.`, hint);
  const env = environmentWithoutKeys();
  return enabledEntries(servers).map(([name, entry]) => {
    const server = serverFromEntry(name, entry, env);
    if (server) return server;
    throw badArgs(`In ${file}, the server "${name}" has neither a command nor a url.`, hint);
  });
}

/** Of two with one name, a flag beats the config file, and that beats the inherited one. */
export function chooseMcpServers(
  options: SessionOptions,
  project: string,
  mode: AgentMode,
  notices: string[],
): McpServerSpec[] {
  const servers = [
    ...(mode === 'Plan' || options.inheritMcp === false ? [] : inheritedServers(project, notices)),
    ...(options.mcpConfig ? configuredServers(options.mcpConfig) : []),
    ...(options.mcp ?? []).map(serverFromFlag),
  ];
  const byName = new Map(servers.map((server) => [server.name, server]));
  for (const name of options.excludeMcp ?? []) byName.delete(name);
  return [...byName.values()];
}
