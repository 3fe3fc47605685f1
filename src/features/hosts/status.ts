import { join } from 'node:path';
import { messageOf } from '../../domain/errors.ts';
import { HOST_IDS, HOST_NAMES, type HostId } from '../../domain/hosts.ts';
import { fieldsOf } from '../../domain/json.ts';
import { readUserJson } from '../../store/files/user-json.ts';
import { claudeDir } from '../../store/paths.ts';
import { type Host, hostById } from './hosts.ts';
import { isCurrent, withConfig } from './register.ts';
import { isInstalled, needsInstall, skillFiles } from './skills.ts';

export interface RegisteredServer {
  command: string;
  args: string[];
  env: Record<string, string>;
}

export interface HostStatus {
  host: HostId;
  name: string;
  configPath: string;
  server: RegisteredServer | null;
  /** The registered server is this install. */
  current: boolean;
  /** Why the host's files could not be read. */
  problem?: string;
  /** Null for a host that reads no skills from disk. */
  skills: 'current' | 'outdated' | 'missing' | null;
  /** The plugin is enabled, and supplies both the server and the skills. */
  plugin: boolean;
}

function pluginEnabled(): boolean {
  try {
    const settings = readUserJson(join(claudeDir(), 'settings.json'), 'The settings');
    const plugins = fieldsOf(fieldsOf(settings).enabledPlugins);
    return Object.entries(plugins).some(([id, enabled]) => id.startsWith('amicus@') && enabled);
  } catch {
    // With no settings that it can read, Claude Code enables no plugin either.
    return false;
  }
}

function skillsState(skillsDir: string): HostStatus['skills'] {
  const files = skillFiles(skillsDir);
  if (!files.some(needsInstall)) return 'current';
  return files.some(isInstalled) ? 'outdated' : 'missing';
}

function asServer({ command, args, env }: Record<string, unknown>): RegisteredServer {
  return {
    command: String(command ?? ''),
    args: Array.isArray(args) ? args.map(String) : [],
    env: Object.fromEntries(Object.entries(fieldsOf(env)).map(([name, value]) => [name, String(value)])),
  };
}

function statusOf(host: Host): HostStatus {
  const { id, configPath, skillsDir } = host;
  const name = HOST_NAMES[id];
  const plugin = id === 'claude' && pluginEnabled();
  const status: HostStatus = { host: id, name, configPath, server: null, current: false, skills: null, plugin };
  try {
    status.skills = skillsDir === null ? null : skillsState(skillsDir);
    const entry = withConfig(host, host.format.read);
    return entry ? { ...status, server: asServer(entry), current: isCurrent(host, entry) } : status;
  } catch (error) {
    return { ...status, problem: messageOf(error) };
  }
}

export function hostStatuses(): HostStatus[] {
  return HOST_IDS.map((id) => statusOf(hostById(id)));
}
