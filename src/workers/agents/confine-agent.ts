// Gives an agent seat the sandbox's rules for files. It keeps the network, since it has to reach its model.
import { execFile } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, isAbsolute, join, resolve } from 'node:path';
import { BUILTIN_AGENTS } from '../../domain/agents.ts';
import type { AgentCommand } from '../../domain/route.ts';
import { isDirectory, isFile, pathWithin, realPath } from '../../store/files/inspect.ts';
import { findCommand } from '../../store/find-command.ts';
import { claudeConfigPath, claudeDir, codexDir, configDir, geminiDir, repositoryRootOf } from '../../store/paths.ts';
import type { Mount } from '../../store/sandbox/backend.ts';
import { ISOLATION, mountArguments } from '../../store/sandbox/bubblewrap.ts';
import { sandboxSettings } from '../../store/sandbox/settings.ts';
import { findToolchains, programHome, safeToShow } from '../../store/sandbox/toolchains.ts';

interface Seat {
  id: string;
  command: AgentCommand;
  project: string;
  holder: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

const BASE = [...ISOLATION, '--ro-bind', '/', '/', '--dev', '/dev'];
const STATE_DIRS = ['.config', '.cache', '.local/share', '.local/state'];
/** Variables that name a file which an agent needs to reach its model. */
const NEEDED_FILES =
  /^(?:NODE_EXTRA_CA_CERTS|SSL_CERT_(?:FILE|DIR)|GOOGLE_APPLICATION_CREDENTIALS|OPENCODE_CONFIG(?:_DIR)?)$/;
/** Programs that only start an agent, and whose own settings are none of its business. */
const LAUNCHERS = /^(?:ssh|aws|gh|git|kubectl|gcloud|amicus)$/;

let working: Promise<string | undefined> | undefined;

function workingBubblewrap(): Promise<string | undefined> {
  const program = process.platform === 'linux' ? findCommand('bwrap') : undefined;
  if (!program) return Promise.resolve(undefined);
  return new Promise((done) =>
    execFile(program, [...BASE, 'true'], (error) => done(error ? undefined : resolve(program))),
  );
}

/** Where an agent keeps its sign-in and its caches. One from config.json may be a built-in one under another name. */
function ownState({ id, command, env }: Seat): string[] {
  const isBuiltin = Object.hasOwn(BUILTIN_AGENTS, id);
  const program = basename(command.command).replace(/^npx$/, 'npm').replace(/^uvx$/, 'uv');
  const names = [id, program, ...(isBuiltin ? [] : Object.keys(BUILTIN_AGENTS))].filter(
    (name) => !LAUNCHERS.test(name),
  );
  const moved: Record<string, string[]> = {
    claude: [claudeDir(), claudeConfigPath()],
    codex: [codexDir()],
    gemini: [geminiDir()],
  };
  const bases = [
    ...STATE_DIRS.map((path) => join(homedir(), path)),
    ...['CONFIG', 'CACHE', 'DATA', 'STATE'].flatMap((kind) => env[`XDG_${kind}_HOME`] ?? []),
  ];
  return [
    ...names.flatMap((name) => [
      join(homedir(), `.${name}`),
      ...bases.map((base) => join(base, name)),
      ...(moved[name] ?? []),
    ]),
    ...(env.CLAUDE_CODE_USE_BEDROCK ? [join(homedir(), '.aws')] : []),
    ...(env.CLAUDE_CODE_USE_VERTEX || env.GOOGLE_GENAI_USE_VERTEXAI ? [join(homedir(), '.config', 'gcloud')] : []),
    ...Object.values(command.env ?? {}).filter(isAbsolute),
  ];
}

/** People link an agent's settings to a repository of dotfiles. */
function linkTargets(directory: string): string[] {
  const entries = isDirectory(directory) ? readdirSync(directory, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isSymbolicLink()).map(({ name }) => realPath(join(directory, name)));
}

function mountsFor(seat: Seat, program: string): Mount[] {
  const settings = sandboxSettings();
  const root = repositoryRootOf(seat.project);
  const hidden = [homedir(), root, configDir()]
    .map((path) => realPath(path))
    .filter((path) => path !== '/' && existsSync(path));
  const isHidden = (path: string): boolean => hidden.some((directory) => pathWithin(directory, path) !== undefined);
  const scripts = [program, ...(seat.command.args ?? []).filter((word) => isAbsolute(word) && isFile(word))];
  const state = safeToShow([...ownState(seat), ...settings.agentPaths], root);
  const readable = [
    ...findToolchains(root),
    ...scripts.flatMap((script) => [script, ...programHome(script)]),
    ...Object.entries(seat.env).flatMap(([name, value]) => (value && NEEDED_FILES.test(name) ? value : [])),
    ...state.flatMap(linkTargets),
    ...settings.read,
  ];
  // A path is shown under its own name and where its links lead.
  const shown = (paths: string[]): string[] => safeToShow([...paths, ...paths.map((path) => realPath(path))], root);
  const writable = shown(state).filter((path) => isHidden(path) || path === realPath(path));
  const isWritable = (path: string): boolean => writable.some((directory) => pathWithin(directory, path) !== undefined);
  return [
    // Agents keep their locks and sockets here, whatever TMPDIR says.
    ...['/tmp', tmpdir()].map((path): Mount => ({ path: realPath(path), access: 'write' })),
    ...hidden.map((path): Mount => ({ path, access: 'hidden' })),
    ...shown(readable).flatMap((path): Mount[] =>
      isHidden(path) && !isWritable(path) ? [{ path, access: 'read' }] : [],
    ),
    ...[...writable, seat.holder].map((path): Mount => ({ path, access: 'write' })),
  ];
}

/** The command that starts the agent in bubblewrap, or undefined where that cannot be done. */
export async function confineAgent(seat: Seat): Promise<AgentCommand | undefined> {
  const { command, args = [] } = seat.command;
  const program = findCommand(command, seat.env.PATH);
  if (!program || sandboxSettings().agents === false) return undefined;
  // Codex confines its own commands by the same rules, and its sandbox cannot start inside another.
  if ([realPath(program), ...args].some((word) => word.includes('@agentclientprotocol/codex-acp'))) return undefined;
  working ??= workingBubblewrap();
  const bubblewrap = await working;
  if (!bubblewrap) return undefined;
  const rules = [...BASE, ...mountArguments(mountsFor(seat, resolve(program))), '--chdir', seat.cwd];
  return { ...seat.command, command: bubblewrap, args: [...rules, '--', resolve(program), ...args] };
}
