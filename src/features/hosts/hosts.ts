import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConfigFormat, HostId, ServerFields } from '../../domain/hosts.ts';
import { HOSTED_KEY_NAMES } from '../../domain/models/providers.ts';
import { packagePath } from '../../store/install.ts';
import { claudeConfigPath, claudeDir } from '../../store/paths.ts';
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
}

/** Codex gives a server only the variables that its entry names. */
const CODEX_VARIABLES = [...HOSTED_KEY_NAMES, 'AMICUS_CONFIG_DIR', 'HTTPS_PROXY', 'NO_PROXY'];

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
    configPath: join(process.env.CODEX_HOME || join(homedir(), '.codex'), 'config.toml'),
    format: tomlConfig,
    skillsDir: join(homedir(), '.agents', 'skills'),
    // The longest amicus_wait is 110 seconds.
    defaults: { env_vars: CODEX_VARIABLES, tool_timeout_sec: 120 },
  }),
  cursor: () => ({
    configPath: join(homedir(), '.cursor', 'mcp.json'),
    format: jsonConfig,
    skillsDir: join(homedir(), '.cursor', 'skills'),
    defaults: { type: 'stdio' },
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
