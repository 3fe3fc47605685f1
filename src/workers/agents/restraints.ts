// Refusing permission is not enough, because agents read, and some write, without asking. So each is also started with
// settings that take those tools away.
import { existsSync, linkSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml, stringify as toToml } from 'smol-toml';
import { BUILTIN_AGENTS } from '../../domain/agents.ts';
import { fieldsOf } from '../../domain/json.ts';
import type { AgentCommand } from '../../domain/route.ts';
import type { ProjectCopy } from '../../store/copy/project-copy.ts';
import { pathWithin, realPath } from '../../store/files/inspect.ts';
import { MAX_JSON_BYTES, readUserText } from '../../store/files/user-file.ts';
import { findCommand } from '../../store/find-command.ts';
import { codexDir, configDir, geminiDir } from '../../store/paths.ts';

interface Seat {
  command: AgentCommand;
  project: string;
  copy: ProjectCopy;
  env: NodeJS.ProcessEnv;
  mayRead: boolean;
}

interface Restraints {
  env: NodeJS.ProcessEnv;
  /** The `_meta` of the request that opens the session. */
  sessionMeta?: Record<string, unknown>;
}

/** Session modes in which an agent cannot write, or asks first. The best comes first. */
export const CAREFUL_MODES = ['permission-profile:amicus', 'read-only', 'default'];

function without(settings: unknown, names: RegExp): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fieldsOf(settings)).filter(([name]) => !names.test(name)));
}

function readSettings(path: string): string {
  return existsSync(path) ? readUserText(path, 'The settings', MAX_JSON_BYTES) : '';
}

/** A sign-in is linked and not copied, so that a token which the agent renews is renewed for the user too. */
function linkIfPresent(original: string, link: string): void {
  if (!existsSync(original)) return;
  // Windows lets few users make symbolic links.
  (process.platform === 'win32' ? linkSync : symlinkSync)(resolve(original), link);
}

/** Rules for one of OpenCode's own agents beat those for all, so it gets a new agent. */
function restrainOpenCode({ env, mayRead }: Seat): Restraints {
  const config: { agent?: object } | undefined = parseJsonc(env.OPENCODE_CONFIG_CONTENT ?? '{}');
  const reading = { read: { '*': 'allow', '*.env': 'deny', '*.env.*': 'deny' }, grep: 'allow', glob: 'allow' };
  const amicus = { mode: 'primary', permission: { '*': 'deny', ...(mayRead && reading) } };
  // Naming the session would send the prompt to a second model.
  const agent = { ...config?.agent, amicus, title: { disable: true } };
  return {
    env: {
      OPENCODE_PERMISSION: JSON.stringify({ edit: 'deny', bash: 'deny' }),
      OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, agent, default_agent: 'amicus' }),
      // Its sessions are kept in this database.
      OPENCODE_DB: ':memory:',
    },
  };
}

function restrainClaude({ mayRead }: Seat): Restraints {
  const tools = mayRead ? ['Read', 'Grep', 'Glob'] : [];
  const options = {
    tools,
    strictMcpConfig: true,
    persistSession: false,
    // Writing a title, and suggesting the next prompt, would each cost a further call.
    title: 'amicus',
    promptSuggestions: false,
    settingSources: ['user'],
    // `ask` beats what the user's settings allow, so that amicus sees every path before it is read.
    settings: { disableAllHooks: true, autoMemoryEnabled: false, permissions: { ask: tools } },
  };
  // Otherwise an "@path" in the material under review attaches that file.
  return { env: { CLAUDE_CODE_DISABLE_ATTACHMENTS: '1' }, sessionMeta: { claudeCode: { options } } };
}

/** The directory of packages that holds the adapter and its Codex. Unknown when a wrapper such as npx starts it. */
function codexPackages({ command: { command, args = [] }, env }: Seat): string | undefined {
  const programs = [findCommand(command, env.PATH) ?? command, ...args].map((path) => realPath(path));
  return env.CODEX_PATH
    ? undefined
    : programs.map((path) => /^(.*?\/node_modules)\/.*codex-acp\//.exec(path)?.[1]).find(Boolean);
}

/** What Codex's sandbox lets a command read. Codex starts itself inside that sandbox, so it must be readable too. */
function codexFileRules(seat: Seat): Record<string, string> {
  const packages = codexPackages(seat);
  const readable = packages ? [':minimal', packages] : [':root'];
  const secret = [seat.project, ...(packages ? [] : [configDir(), codexDir(seat.env)])].filter(existsSync);
  const denied = secret.map((path) => realPath(path)).filter((path) => pathWithin(path, seat.copy.path) === undefined);
  return Object.fromEntries([
    ...[...readable, seat.copy.path].map((path) => [path, 'read']),
    ...denied.map((path) => [path, 'deny']),
  ]);
}

const CODEX_POWERS =
  /^(?:mcp_servers|hooks|notify|plugins|marketplaces|apps|agents|skills|memories|projects|profiles?|sandbox_\w+|approval\w+|sqlite_home|log_dir|\w+_file)$/;
const CODEX_FEATURES_OFF = [
  'apps',
  'plugins',
  'hooks',
  'memories',
  'multi_agent',
  'browser_use',
  'computer_use',
  'image_generation',
  'view_image',
  'shell_snapshot',
];

function readCodexConfig(home: string): Record<string, unknown> | undefined {
  try {
    return parseToml(readSettings(join(home, 'config.toml')), { integersAsBigInt: 'asNeeded' });
  } catch {
    return undefined;
  }
}

/** Codex gets a home of its own, with the user's sign-in, model and provider. Its sessions go with that home. */
function restrainCodex(seat: Seat): Restraints {
  const { copy, env, mayRead } = seat;
  const usersHome = codexDir(env);
  const written = readCodexConfig(usersHome);
  // Codex will not start on a config that is damaged, and says what is wrong with it.
  if (!written) return { env: { INITIAL_AGENT_MODE: 'read-only' } };
  const settings = { ...written, ...fieldsOf(fieldsOf(written.profiles)[String(written.profile)]) };
  const off = [...CODEX_FEATURES_OFF, ...(mayRead ? [] : ['shell_tool'])];
  const limits = {
    web_search: 'disabled',
    allow_login_shell: false,
    shell_environment_policy: { inherit: 'core' },
    features: { ...fieldsOf(settings.features), ...Object.fromEntries(off.map((name) => [name, false])) },
  };
  // The system's keyring files a sign-in under the path of the home, so then the home has to stay.
  const inKeyring =
    /keyring|auto/.test(String(settings.cli_auth_credentials_store)) && !existsSync(join(usersHome, 'auth.json'));
  if (inKeyring) {
    const servers = Object.keys(fieldsOf(settings.mcp_servers)).map((name) => [name, { enabled: false }]);
    const config = {
      ...parseJsonc(env.CODEX_CONFIG ?? '{}'),
      ...limits,
      notify: [],
      mcp_servers: Object.fromEntries(servers),
    };
    return { env: { INITIAL_AGENT_MODE: 'read-only', CODEX_CONFIG: JSON.stringify(config) } };
  }

  const home = join(copy.holder, '.codex-home');
  mkdirSync(home);
  for (const name of ['auth.json', '.env']) linkIfPresent(join(usersHome, name), join(home, name));
  const catalog = settings.model_catalog_json;
  const config = {
    ...without(settings, CODEX_POWERS),
    ...limits,
    model_catalog_json: typeof catalog === 'string' && !catalog.startsWith('~') ? resolve(usersHome, catalog) : catalog,
    // Its sandbox refuses a write, and the turn goes on. Asked to approve one, amicus could only cancel the turn.
    approval_policy: 'never',
    default_permissions: 'amicus',
    permissions: { amicus: { filesystem: codexFileRules(seat) } },
  };
  writeFileSync(join(home, 'config.toml'), toToml(config));
  return { env: { INITIAL_AGENT_MODE: 'read-only', CODEX_HOME: home, CODEX_SQLITE_HOME: undefined } };
}

const GEMINI_POWERS = /^(?:mcp|mcpServers|hooks|context|ide|extensions|agents|policyPaths|experimental)$/;
const GEMINI_SIGN_IN = ['oauth_creds.json', 'google_accounts.json', 'gemini-credentials.json', 'installation_id'];
const GEMINI_READ_TOOLS = ['read_file', 'list_directory', 'glob', 'grep_search'];

/** Gemini CLI gets a home of its own too, since nothing else keeps a session out of its history. */
function restrainGemini({ copy, env, mayRead }: Seat): Restraints {
  const usersDir = geminiDir(env);
  const directory = join(copy.holder, '.gemini');
  mkdirSync(directory);
  for (const name of GEMINI_SIGN_IN) linkIfPresent(join(usersDir, name), join(directory, name));
  // It loads the first .env above its directory. That must be the user's own, and never one in the temporary directory.
  const usersEnvFile = [usersDir, dirname(usersDir)].map((parent) => join(parent, '.env')).find(existsSync);
  if (usersEnvFile) linkIfPresent(usersEnvFile, join(directory, '.env'));
  else writeFileSync(join(directory, '.env'), '');
  const settings = fieldsOf(parseJsonc(readSettings(join(usersDir, 'settings.json'))));
  const restrained = {
    ...without(settings, GEMINI_POWERS),
    general: { ...fieldsOf(settings.general), defaultApprovalMode: 'default', checkpointing: { enabled: false } },
    tools: { core: mayRead ? GEMINI_READ_TOOLS : [] },
    hooksConfig: { enabled: false },
    skills: { enabled: false },
    experimental: { enableAgents: false },
  };
  writeFileSync(join(directory, 'settings.json'), JSON.stringify(restrained));
  // Trust lets it load that .env, and the copy has no settings of its own for trust to turn on.
  return { env: { GEMINI_CLI_HOME: copy.holder, GEMINI_CLI_TRUST_WORKSPACE: 'true' } };
}

const RESTRAINTS = { opencode: restrainOpenCode, claude: restrainClaude, codex: restrainCodex, gemini: restrainGemini };

/** An agent that was added in config.json gets the restraints of all, since it may be any of them under another name. */
export function restrain(id: string, seat: Seat): Restraints {
  const all = Object.entries(RESTRAINTS)
    .filter(([name]) => name === id || !Object.hasOwn(BUILTIN_AGENTS, id))
    .map(([, restrainOne]) => restrainOne(seat));
  return {
    env: Object.assign({}, ...all.map(({ env }) => env)),
    sessionMeta: all.find(({ sessionMeta }) => sessionMeta)?.sessionMeta,
  };
}
