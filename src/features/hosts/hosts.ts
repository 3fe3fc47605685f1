import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConfigFormat, HostId, ServerFields } from '../../domain/hosts.ts';
import { packagePath } from '../../store/install.ts';
import { claudeConfigPath, claudeDir, codexDir, geminiDir } from '../../store/paths.ts';
import { codexVariables, geminiVariables, missingCodexVariables } from './forwarded-variables.ts';
import { jsonConfig } from './json-config.ts';
import { tomlConfig } from './toml-config.ts';

export interface Host {
  id: HostId;
  configPath: string;
  format: ConfigFormat;
  /** Null for a host that reads no skills from disk. */
  skillsDir: string | null;
  /** Written with a new entry, and the user's to change afterwards. */
  defaults: ServerFields;
  /** The fields that an entry which is already there must be given, if any. */
  repairs?(entry: Record<string, unknown>): ServerFields | undefined;
  /** What the user still has to know or do, given the entry. */
  advice?(entry: Record<string, unknown>): string | undefined;
}

const CODEX_APPROVAL =
  'Codex asks before each tool that spends money, and codex exec, which cannot ask, cancels it. To allow one there, add this to config.toml: [mcp_servers.amicus.tools.amicus_review] and, on the next line, approval_mode = "approve"';

function desktopDir(): string {
  const { APPDATA, LOCALAPPDATA, XDG_CONFIG_HOME } = process.env;
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'Claude');
  if (process.platform !== 'win32') return join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'Claude');
  // The packaged app keeps its own copy of AppData, and never reads the usual one.
  const packages = join(LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'Packages');
  const packaged = (existsSync(packages) ? readdirSync(packages) : [])
    .filter((name) => name.startsWith('Claude_'))
    .map((name) => join(packages, name, 'LocalCache', 'Roaming', 'Claude'))
    .find((directory) => existsSync(directory));
  return packaged ?? join(APPDATA || join(homedir(), 'AppData', 'Roaming'), 'Claude');
}

const HOSTS: Record<HostId, () => Omit<Host, 'id'>> = {
  claude: () => ({
    configPath: claudeConfigPath(),
    format: jsonConfig,
    skillsDir: join(claudeDir(), 'skills'),
    defaults: { type: 'stdio' },
  }),
  desktop: () => ({
    configPath: join(desktopDir(), 'claude_desktop_config.json'),
    format: jsonConfig,
    skillsDir: null,
    defaults: {},
  }),
  codex: () => ({
    configPath: join(codexDir(), 'config.toml'),
    format: tomlConfig,
    skillsDir: join(homedir(), '.agents', 'skills'),
    // The longest amicus_wait is 110 seconds.
    defaults: { env_vars: codexVariables(), tool_timeout_sec: 120 },
    repairs: missingCodexVariables,
    advice: (entry) => (entry.default_tools_approval_mode || entry.tools ? undefined : CODEX_APPROVAL),
  }),
  cursor: () => ({
    configPath: join(homedir(), '.cursor', 'mcp.json'),
    format: jsonConfig,
    skillsDir: join(homedir(), '.cursor', 'skills'),
    defaults: { type: 'stdio' },
  }),
  gemini: () => ({
    configPath: join(geminiDir(), 'settings.json'),
    format: jsonConfig,
    skillsDir: join(geminiDir(), 'skills'),
    defaults: { env: geminiVariables() },
    advice: () => 'Gemini CLI starts MCP servers only in a folder that you have trusted.',
  }),
};

export function hostById(id: HostId): Host {
  return { id, ...HOSTS[id]() };
}

/** By absolute paths: a host started from the desktop has no PATH to speak of. */
export function ownServer(): { command: string; args: string[] } {
  // Homebrew's link survives an upgrade of Node, and the file behind it does not.
  const link = ['/opt/homebrew/bin/node', '/usr/local/bin/node'].find(
    (path) => existsSync(path) && realpathSync(path) === process.execPath,
  );
  return { command: link ?? process.execPath, args: [packagePath('dist', 'cli.js'), 'mcp'] };
}
